#include "kernels/native/fold/shapes.h"

#include <stdlib.h>

/* Tuned on an H100. Sizes are in bytes. */
static const int64_t ONE_BLOCK_BYTES = 65536;
static const int64_t ONE_BLOCK_PACKETS = 4;
static const int64_t WHOLE_THREADS = 512;
static const int64_t WHOLE_PACKETS = 4;
static const int64_t WHOLE_OCCUPANCY = 2;
static const int64_t SLAB_ROW_LENGTH = 47;
static const int64_t SLAB_ROW_BYTES = 512;
static const int64_t SLAB_BYTES = 16384;
static const int64_t ROW_BYTES_MIN = 64;
static const int64_t ROW_PACKETS = 16;
static const int64_t ROW_LANES = 8;
static const int64_t ROW_PACKETS_IN_WARP = 10;
static const int64_t COLUMN_WIDTH_BYTES = 512;
static const int64_t COLUMN_STEPS = 32;
static const int64_t COLUMN_PACKED = 1;
static const int64_t COLUMN_SHEARED = 192;
static const int64_t COLUMN_UNALIGNED = 1;
static const int64_t COLUMN_WHOLE = 2;
static const int64_t GENERAL_STEPS = 2;
static const int64_t SATURATING = 65;
static const int64_t UNEVEN = 3;
static const int64_t PARTIAL_COST = 4;
static const int64_t LAUNCH_BYTES = 6000000;
static const int64_t BLOCK_COST = 25;
static const int64_t FORCE_WAVES = 0;

/* Splits are the grid's second dimension. */
enum { SPLITS_MAX = 65535, SECTOR_BYTES = 32 };

static int64_t smaller(int64_t left, int64_t right) {
    return left < right ? left : right;
}

static int64_t larger(int64_t left, int64_t right) {
    return left > right ? left : right;
}

static int64_t round_up(int64_t number, int64_t unit) {
    return divide_up(number, unit) * unit;
}

/* The least power of two that reaches `wanted`, but at most `limit`, itself a power of two. */
static int64_t power_of_two(int64_t wanted, int64_t limit) {
    int64_t power = 1;
    while (power < wanted && power < limit) {
        power *= 2;
    }
    return power;
}

static int64_t resident_blocks(const fold_problem *problem, const fold_pass *pass) {
    return (int64_t)problem->multiprocessors * problem->occupancy(pass->kernel, pass->threads);
}

static int64_t line_count(const fold_layout *others) {
    return fold_count(others, true) * fold_count(others, false);
}

static fold_tile tile_of(int64_t width, int64_t height, bool lengthwise) {
    return (fold_tile){(uint32_t)width, (uint32_t)height, lengthwise,
                       fold_small_divisor_of(lengthwise ? height : width)};
}

/* Cuts lines into about `wanted` chunks, each a multiple of `unit` and none empty. */
static void split_lines(fold_pass *pass, int64_t wanted, int64_t unit) {
    int64_t length = larger(pass->along.extent, 1);
    int64_t splits = larger(smaller(wanted, SPLITS_MAX), divide_up(length, FOLD_RUN_MAX));
    pass->chunk = round_up(divide_up(length, splits), unit);
    pass->splits = divide_up(length, pass->chunk);
}

/* The time lost with this many splits, in bytes of memory traffic. Blocks run in waves. Memory
 * idles while the last wave is too thin to saturate it, and while a wave's slowest blocks end. */
static double split_cost(const fold_problem *problem, const fold_pass *pass, int64_t resident,
                         int64_t splits) {
    double block_bytes =
        (double)(pass->along.extent * pass->tile.width * problem->element_size) / (double)splits;
    int64_t blocks = pass->blocks * splits;
    int64_t waves = divide_up(blocks, resident);
    int64_t last_wave = blocks - (waves - 1) * resident;
    /* Blocks drift apart, so each further wave blurs the last one's edge. */
    int64_t missing = larger(resident * SATURATING / 100 - last_wave, 0) / (waves * waves);
    int64_t setup =
        (int64_t)pass->tile.width * pass->tile.height * problem->partial_size * BLOCK_COST / 100;
    double idle = block_bytes * ((double)missing + (double)(resident * UNEVEN) / 100);
    int64_t merging = splits == 1 ? 0
                                  : LAUNCH_BYTES + blocks * pass->tile.width *
                                                       problem->partial_size * PARTIAL_COST;
    return idle + (double)(merging + blocks * setup);
}

/* The cheapest of no splitting and the splittings that just fill some number of waves. */
static int64_t best_splits(const fold_problem *problem, const fold_pass *pass) {
    enum { WAVES_MAX = 16 };
    int64_t most = pass->along.extent * pass->tile.width * problem->element_size / FOLD_TILE_BYTES;
    if (most <= 1) {
        return 1;
    }
    int64_t resident = resident_blocks(problem, pass);
    if (FORCE_WAVES)
        return larger(smaller(FORCE_WAVES * resident / pass->blocks, most), 1);
    int64_t best = 1;
    for (int64_t waves = 1; waves <= WAVES_MAX; waves++) {
        int64_t splits = larger(smaller(waves * resident / pass->blocks, most), 1);
        if (split_cost(problem, pass, resident, splits) <
            split_cost(problem, pass, resident, best)) {
            best = splits;
        }
    }
    return best;
}

void fold_shape_whole(const fold_problem *problem, fold_pass *pass) {
    int64_t bytes = pass->along.extent * problem->element_size;
    int64_t packets = divide_up(bytes, FOLD_PACKET_BYTES);
    pass->kernel = FOLD_WHOLE;
    pass->blocks = 1;
    if (bytes <= ONE_BLOCK_BYTES) {
        pass->threads = (int)larger(
            FOLD_WARP, power_of_two(divide_up(packets, ONE_BLOCK_PACKETS), FOLD_WHOLE_THREADS));
        pass->splits = 1;
    } else {
        pass->threads = (int)WHOLE_THREADS;
        pass->splits = smaller(
            divide_up(packets, WHOLE_THREADS * WHOLE_PACKETS),
            smaller(resident_blocks(problem, pass), WHOLE_OCCUPANCY * problem->multiprocessors));
    }
    pass->tile = tile_of(1, pass->threads, true);
    pass->chunk = divide_up(pass->along.extent, pass->splits);
}

bool fold_shape_slabs(const fold_problem *problem, const fold_layout *others, fold_pass *pass) {
    int64_t inner = pass->along.step.source;
    if (!fold_is_dense(&problem->layout)) {
        return false;
    }
    int64_t slab_bytes = pass->along.extent * inner * problem->element_size;
    bool long_rows = inner == 1 && slab_bytes >= ROW_BYTES_MIN &&
                     (pass->along.extent > SLAB_ROW_LENGTH || slab_bytes > SLAB_ROW_BYTES);
    if (long_rows || slab_bytes > SLAB_BYTES) {
        return false;
    }
    int64_t slabs = SLAB_BYTES / slab_bytes;
    /* So that results are stored in whole sectors. */
    slabs -= slabs > FOLD_WARP ? slabs % (slabs > FOLD_THREADS ? FOLD_WARP : 8) : 0;
    int64_t width = slabs * inner;
    int64_t lanes = power_of_two(FOLD_THREADS / width / 2 + 1, FOLD_THREADS);
    pass->kernel = FOLD_SLABS;
    pass->tile = tile_of(width, lanes, true);
    pass->inner = fold_small_divisor_of(inner);
    pass->padded = slab_bytes % FOLD_PACKET_BYTES == 0;
    pass->blocks = divide_up(line_count(others), width);
    split_lines(pass, 1, 1);
    return true;
}

bool fold_shape_rows(const fold_problem *problem, const fold_layout *others, fold_pass *pass) {
    int64_t bytes = pass->along.extent * problem->element_size;
    if (pass->along.step.source != 1 || bytes < ROW_BYTES_MIN) {
        return false;
    }
    int64_t packets = bytes / FOLD_PACKET_BYTES;
    int64_t lanes = larger(power_of_two(divide_up(packets, ROW_PACKETS_IN_WARP), FOLD_WARP),
                           power_of_two(divide_up(packets, ROW_PACKETS), FOLD_THREADS));
    pass->kernel = FOLD_ROWS;
    /* More, to read whole cache lines or to fill the device, if each still has all its loads. */
    int64_t to_fill = resident_blocks(problem, pass) * FOLD_THREADS / line_count(others);
    lanes = larger(lanes,
                   power_of_two(smaller(larger(to_fill, ROW_LANES), divide_up(packets, FOLD_LOADS)),
                                FOLD_THREADS));
    pass->tile = tile_of(FOLD_THREADS / lanes, lanes, true);
    pass->blocks = divide_up(line_count(others), pass->tile.width);
    split_lines(pass, best_splits(problem, pass),
                lanes * FOLD_PACKET_BYTES / problem->element_size);
    return true;
}

static int64_t slots_per_thread(const fold_problem *problem) {
    return smaller(FOLD_SLOTS_MAX, FOLD_PACKET_BYTES / problem->element_size);
}

/* Tall tiles leave fewer partial results and wide ones read longer runs of memory. Either way a
 * thread needs several moves to pay for setting up. The width is all columns, or a multiple of
 * `unit` that spreads them evenly. */
static fold_tile crosswise_tile(const fold_problem *problem, const fold_pass *pass, int64_t unit) {
    int64_t slots = FOLD_THREADS * slots_per_thread(problem);
    int64_t columns = pass->across.extent;
    int64_t tallest = smaller(slots * problem->element_size / COLUMN_WIDTH_BYTES, slots / unit);
    int64_t widest = slots / power_of_two(pass->along.extent / COLUMN_STEPS, tallest);
    bool whole_rows = columns <= widest ||
                      (columns <= smaller(COLUMN_WHOLE * widest, slots) && columns % unit != 0);
    int64_t width =
        whole_rows ? columns : round_up(divide_up(columns, divide_up(columns, widest)), unit);
    return tile_of(width, smaller(slots / width, pass->along.extent), false);
}

static fold_tile lengthwise_tile(const fold_problem *problem, const fold_pass *pass) {
    int64_t slots = FOLD_THREADS * slots_per_thread(problem);
    int64_t height = power_of_two(pass->along.extent / COLUMN_STEPS, slots);
    height = larger(height, power_of_two(pass->along.extent / FOLD_LOADS, FOLD_WARP));
    int64_t width = smaller(slots / height, pass->across.extent);
    return tile_of(width, smaller(slots / width, pass->along.extent), true);
}

/* Whether `unit` neighbouring slots of the tile are always neighbours in memory. */
static bool is_contiguous(const fold_pass *pass, fold_tile tile, int64_t unit) {
    bool gapless = pass->along.step.source == tile.width && pass->across.extent == tile.width;
    return pass->across.step.source == 1 && (gapless || tile.height == 1 || tile.width % unit == 0);
}

static bool try_packed(const fold_problem *problem, const fold_layout *others, fold_pass *pass) {
    int64_t packet = slots_per_thread(problem);
    int64_t first = (int64_t)(problem->address % FOLD_PACKET_BYTES) / problem->element_size +
                    problem->layout.origin.source;
    bool aligned = first % packet == 0;
    for (int i = 1; i < others->rank; i++) {
        aligned = aligned && others->axes[i].step.source % packet == 0;
    }
    fold_tile tile = crosswise_tile(problem, pass, FOLD_WARP);
    int64_t pitch = pass->along.step.source;
    if (pitch == tile.width && pitch == pass->across.extent) {
        /* Packets may cross from row to row, if the tile as a whole is made of them. */
        uint32_t tallest = tile.height;
        while (tile.height * pitch % packet != 0) {
            tile.height--;
        }
        aligned = aligned && 4 * tile.height >= 3 * tallest;
    } else {
        aligned = aligned && pitch % packet == 0 && pass->across.extent % packet == 0;
    }
    pass->kernel = FOLD_PACKED_COLUMNS;
    pass->tile = tile;
    return COLUMN_PACKED && aligned && pass->across.step.source == 1;
}

/* Eight rows are a whole number of packets, so each row of the tile keeps its alignment as the
 * tile moves. One packet of each row is given up to cover the shear. */
static bool try_sheared(const fold_problem *problem, fold_pass *pass) {
    int64_t columns = pass->across.extent;
    int64_t widest = (int64_t)(FOLD_WARP - 1) * FOLD_SLOTS_MAX;
    pass->kernel = FOLD_SHEARED_COLUMNS;
    pass->tile = tile_of(round_up(divide_up(columns, divide_up(columns, widest)), FOLD_SLOTS_MAX),
                         FOLD_THREADS / FOLD_WARP, false);
    return slots_per_thread(problem) == FOLD_SLOTS_MAX && pass->along.extent >= COLUMN_SHEARED &&
           3 * (int64_t)pass->tile.width >= 2 * widest && fold_is_dense(&problem->layout) &&
           pass->across.step.source == 1;
}

static bool try_unaligned(const fold_problem *problem, fold_pass *pass) {
    int64_t warp_slots = FOLD_WARP * slots_per_thread(problem);
    fold_tile tile = crosswise_tile(problem, pass, warp_slots);
    if (!is_contiguous(pass, tile, warp_slots) && 2 * (int64_t)tile.width > warp_slots) {
        int64_t width = round_up(tile.width, warp_slots);
        tile = tile_of(
            width, smaller(FOLD_THREADS * slots_per_thread(problem) / width, tile.height), false);
    }
    pass->kernel = FOLD_UNALIGNED_COLUMNS;
    pass->tile = tile;
    return COLUMN_UNALIGNED && is_contiguous(pass, tile, warp_slots);
}

static void choose_strided(const fold_problem *problem, fold_pass *pass) {
    int64_t stride = llabs(pass->along.step.source);
    bool lengthwise = stride != 0 && stride < llabs(pass->across.step.source) &&
                      pass->along.extent * problem->element_size >= SECTOR_BYTES;
    pass->kernel = FOLD_STRIDED_COLUMNS;
    pass->tile =
        lengthwise ? lengthwise_tile(problem, pass) : crosswise_tile(problem, pass, FOLD_WARP);
}

bool fold_shape_columns(const fold_problem *problem, const fold_layout *others, fold_pass *pass) {
    pass->across = others->rank > 0 ? others->axes[0] : (fold_axis){.extent = 1};
    if (!try_packed(problem, others, pass) && !try_sheared(problem, pass) &&
        !try_unaligned(problem, pass)) {
        choose_strided(problem, pass);
    }
    int64_t width = pass->tile.width;
    int64_t reach = (width - 1) * llabs(pass->across.step.source) +
                    (pass->tile.height - 1) * llabs(pass->along.step.source);
    if (reach > INT32_MAX || width * pass->along.extent < FOLD_THREADS) {
        return false;
    }
    pass->tile_height = fold_divisor_of(pass->tile.height);
    pass->tiles = fold_divisor_of(divide_up(pass->across.extent, width));
    pass->blocks = line_count(others) / pass->across.extent * pass->tiles.value;
    split_lines(pass, best_splits(problem, pass), pass->tile.height);
    return true;
}

void fold_shape_general(const fold_problem *problem, bool may_split, fold_pass *pass) {
    enum { STEPS_WORTH_A_LAUNCH = 4 };
    pass->kernel = FOLD_GENERAL;
    const fold_layout *layout = &problem->layout;
    int64_t lines = fold_count(layout, false);
    int64_t length = pass->along.extent;
    int64_t resident = resident_blocks(problem, pass);
    bool lengthwise = layout->rank > 0 && layout->axes[0].reduced;
    /* Threads share a line to fill the device, or to read neighbouring elements together. */
    int64_t sharing = larger(resident * FOLD_THREADS / 2 / lines,
                             lengthwise ? smaller(layout->axes[0].extent, FOLD_WARP) : 1);
    int64_t height = power_of_two(smaller(sharing, length), FOLD_THREADS);
    pass->tile = tile_of(FOLD_THREADS / height, height, lengthwise);
    pass->blocks = divide_up(lines, pass->tile.width);
    pass->chunk = larger(length, 1);
    pass->splits = 1;
    if (may_split && length > height * STEPS_WORTH_A_LAUNCH) {
        split_lines(pass, smaller(resident / pass->blocks, length / height / GENERAL_STEPS),
                    height);
    }
}
