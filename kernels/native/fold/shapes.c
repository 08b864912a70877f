#include "kernels/native/fold/shapes.h"

#include <stdlib.h>

/* Tuned on an H100. Sizes are in bytes. */
static const int64_t ONE_BLOCK_BYTES = 32768;
static const int64_t WHOLE_THREADS = 512;
static const int64_t WHOLE_PACKETS = 2;
static const int64_t WHOLE_WAVES = 1;
static const int64_t SLAB_ROW_BYTES = 512;
static const int64_t ROW_BYTES_MIN = 64;
static const int64_t ROW_PACKETS = 8;
static const int64_t ROW_BLOCK_BYTES = 131072;
static const int64_t COLUMN_BLOCK_BYTES = 262144;
static const int64_t COLUMN_WIDTH_BYTES = 512;
static const int64_t COLUMN_STEPS = 16;
static const int64_t COLUMN_PACKED = 1;
static const int64_t COLUMN_UNALIGNED = 1;
static const int64_t COLUMN_WHOLE = 4;
static const int64_t GENERAL_STEPS = 8;

/* Positions within a chunk are 32-bit, and splits are the grid's second dimension. */
enum { CHUNK_MAX = 1 << 30, SPLITS_MAX = 65535, SECTOR_BYTES = 32 };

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

static int64_t resident_blocks(const fold_problem *problem, int64_t threads) {
    return problem->device.multiprocessors * (problem->device.threads_per_multiprocessor / threads);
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
    int64_t splits = larger(smaller(wanted, SPLITS_MAX), divide_up(length, CHUNK_MAX));
    pass->chunk = round_up(divide_up(length, splits), unit);
    pass->splits = divide_up(length, pass->chunk);
}

/* Splits so that the device fills, and so that no block is long enough to be left running alone.
 * Past that many waves of blocks, the last one no longer matters. */
static int64_t splits_for(const fold_problem *problem, const fold_pass *pass, int64_t block_bytes) {
    enum { WAVES_MAX = 16, WORTH_A_LAUNCH = 4 * FOLD_TILE_BYTES };
    int64_t bytes = pass->along.extent * pass->tile.width * problem->element_size;
    int64_t resident = resident_blocks(problem, FOLD_THREADS);
    if (bytes <= WORTH_A_LAUNCH) {
        return 1;
    }
    int64_t to_fill = smaller(resident / 2 / pass->blocks, bytes / FOLD_TILE_BYTES);
    int64_t to_even = smaller(divide_up(bytes, block_bytes), WAVES_MAX * resident / pass->blocks);
    return larger(to_fill, to_even);
}

void fold_shape_whole(const fold_problem *problem, fold_pass *pass) {
    int64_t bytes = pass->along.extent * problem->element_size;
    int64_t packets = divide_up(bytes, FOLD_PACKET_BYTES);
    int64_t threads = WHOLE_THREADS;
    int64_t blocks = smaller(divide_up(packets, threads * WHOLE_PACKETS),
                             WHOLE_WAVES * resident_blocks(problem, threads));
    if (bytes <= ONE_BLOCK_BYTES) {
        threads = larger(FOLD_WARP, power_of_two(packets / WHOLE_PACKETS, FOLD_WHOLE_THREADS));
        blocks = 1;
    }
    pass->kernel = FOLD_WHOLE;
    pass->threads = (int)threads;
    pass->tile = tile_of(1, threads, true);
    pass->blocks = 1;
    split_lines(pass, blocks, FOLD_WARP * FOLD_PACKET_BYTES / problem->element_size);
}

bool fold_shape_slabs(const fold_problem *problem, const fold_layout *others, fold_pass *pass) {
    int64_t inner = pass->along.step.source;
    if (!fold_is_dense(&problem->layout)) {
        return false;
    }
    int64_t slab_bytes = pass->along.extent * inner * problem->element_size;
    if (slab_bytes > (inner == 1 ? SLAB_ROW_BYTES : FOLD_TILE_BYTES)) {
        return false;
    }
    int64_t slabs = FOLD_TILE_BYTES / slab_bytes;
    /* Whole warps of results, so that they are stored in whole sectors. */
    slabs -= slabs > FOLD_WARP ? slabs % FOLD_WARP : 0;
    int64_t width = slabs * inner;
    int64_t lanes = power_of_two(FOLD_THREADS / width / 2 + 1, FOLD_WARP);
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
    int64_t lanes = power_of_two(divide_up(packets, ROW_PACKETS), FOLD_THREADS);
    lanes = larger(lanes, power_of_two(divide_up(packets, FOLD_LOADS), FOLD_WARP));
    pass->kernel = FOLD_ROWS;
    pass->tile = tile_of(FOLD_THREADS / lanes, lanes, true);
    pass->blocks = divide_up(line_count(others), pass->tile.width);
    split_lines(pass, splits_for(problem, pass, ROW_BLOCK_BYTES),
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
    int64_t width = columns <= smaller(COLUMN_WHOLE * widest, slots)
                        ? columns
                        : round_up(divide_up(columns, divide_up(columns, widest)), unit);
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
        aligned = aligned && 2 * tile.height > tallest;
    } else {
        aligned = aligned && pitch % packet == 0 && pass->across.extent % packet == 0;
    }
    pass->kernel = FOLD_PACKED_COLUMNS;
    pass->tile = tile;
    return COLUMN_PACKED && aligned && pass->across.step.source == 1;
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
    if (!try_packed(problem, others, pass) && !try_unaligned(problem, pass)) {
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
    split_lines(pass, splits_for(problem, pass, COLUMN_BLOCK_BYTES), pass->tile.height);
    return true;
}

void fold_shape_general(const fold_problem *problem, bool may_split, fold_pass *pass) {
    enum { STEPS_WORTH_A_LAUNCH = 32 };
    const fold_layout *layout = &problem->layout;
    int64_t lines = fold_count(layout, false);
    int64_t length = pass->along.extent;
    int64_t resident = resident_blocks(problem, FOLD_THREADS);
    bool lengthwise = layout->rank > 0 && layout->axes[0].reduced;
    /* Threads share a line to fill the device, or to read neighbouring elements together. */
    int64_t sharing = larger(resident * FOLD_THREADS / 2 / lines,
                             lengthwise ? smaller(layout->axes[0].extent, FOLD_WARP) : 1);
    int64_t height = power_of_two(smaller(sharing, length / FOLD_LOADS), FOLD_THREADS);
    pass->kernel = FOLD_GENERAL;
    pass->tile = tile_of(FOLD_THREADS / height, height, lengthwise);
    pass->blocks = divide_up(lines, pass->tile.width);
    pass->chunk = larger(length, 1);
    pass->splits = 1;
    if (may_split && length > height * STEPS_WORTH_A_LAUNCH) {
        split_lines(pass, smaller(resident / pass->blocks, length / height / GENERAL_STEPS),
                    height);
    }
}
