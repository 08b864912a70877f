/* The launch shape of each kernel, as tuned on an H100. */
#include "kernels/reference/native/fold/schedule.h"

#include <stdlib.h>

static int64_t line_count(const fold_layout *others) {
    return fold_count(others, true) * fold_count(others, false);
}

static fold_tile tile_of(int64_t width, int64_t height, bool lengthwise) {
    fold_tile tile = {
        .width = (uint32_t)width, .height = (uint32_t)height, .lengthwise = lengthwise};
    tile.fastest = fold_small_divisor_of(lengthwise ? height : width);
    return tile;
}

/* Costs are in bytes: the traffic that memory could have served in the time. */
static const double saturating_share = 0.65; /* of the resident blocks keep memory busy */
static const double straggling_share = 0.03; /* of a wave's time goes to its slowest blocks */
static const double merge_launch_cost = 6e6;
static const double partial_byte_cost = 4; /* written, and read by a slower kernel */
static const double tile_byte_cost = 0.6;  /* to set up and combine a block's running results */

/* How many blocks of the pass's kernel the device runs at a time. */
static int64_t resident_blocks(const fold_problem *problem, const fold_pass *pass) {
    return (int64_t)problem->multiprocessors * problem->occupancy(pass->kernel, pass->threads);
}

/* Cuts lines into about `wanted` chunks, each a multiple of `unit` and none empty. */
static void split_lines(fold_pass *pass, int64_t wanted, int64_t unit) {
    int64_t length = larger(pass->along.extent, 1);
    int64_t splits = larger(smaller(wanted, FOLD_SPLITS_MAX), divide_up(length, FOLD_RUN_MAX));
    pass->chunk = round_up(divide_up(length, splits), unit);
    pass->splits = divide_up(length, pass->chunk);
}

static int64_t unsplit_block_bytes(const fold_problem *problem, const fold_pass *pass) {
    return pass->along.extent * pass->tile.width * problem->element_size;
}

/* The time that memory idles, counted in blocks. Blocks run in waves, and the last may be too
 * thin. They also drift apart, so each further wave blurs the last one's edge. */
static double idle_blocks(int64_t blocks, int64_t resident) {
    int64_t waves = divide_up(blocks, resident);
    double missing =
        saturating_share * (double)resident - (double)(blocks - (waves - 1) * resident);
    return (missing > 0 ? missing / (double)waves / (double)waves : 0) +
           straggling_share * (double)resident;
}

static double split_cost(const fold_problem *problem, const fold_pass *pass, int64_t resident,
                         int64_t splits) {
    int64_t blocks = pass->blocks * splits;
    double block_bytes = (double)unsplit_block_bytes(problem, pass) / (double)splits;
    double partial_bytes = (double)blocks * pass->tile.width * problem->partial_size;
    double merging = splits > 1 ? merge_launch_cost + partial_bytes * partial_byte_cost : 0;
    return idle_blocks(blocks, resident) * block_bytes +
           partial_bytes * pass->tile.height * tile_byte_cost + merging;
}

/* The number of chunks that should finish soonest, for a pass whose tile and blocks are set. Tries
 * no splitting, and the splittings that just fill some number of waves. */
static int64_t best_splits(const fold_problem *problem, const fold_pass *pass) {
    enum { WAVES_MAX = 16 };
    int64_t most = unsplit_block_bytes(problem, pass) / FOLD_TILE_BYTES;
    if (most <= 1) {
        return 1;
    }
    int64_t resident = resident_blocks(problem, pass);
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

/* A shorter row is not worth even one thread's packets. */
enum { ROW_BYTES_MIN = FOLD_LOADS * FOLD_PACKET_BYTES };

/* One block if it can ask for everything at once. More than two for each multiprocessor add to the
 * work of the last. That pays only for a large array, where later blocks go to the processors that
 * memory has served best. */
void fold_shape_whole(const fold_problem *problem, fold_pass *pass) {
    enum { GRID_THREADS = 512, BLOCKS_EACH = 2, LARGE_BLOCKS_EACH = 16, LARGE_BYTES = 192 << 20 };
    int64_t threads = divide_up(pass->along.extent * problem->element_size,
                                (int64_t)FOLD_LOADS * FOLD_PACKET_BYTES);
    pass->kernel = FOLD_WHOLE;
    pass->blocks = 1;
    if (threads <= FOLD_WHOLE_THREADS) {
        pass->threads = (int)larger(FOLD_WARP, power_of_two(threads, FOLD_WHOLE_THREADS));
        pass->splits = 1;
    } else {
        pass->threads = GRID_THREADS;
        bool is_large = pass->along.extent * problem->element_size >= LARGE_BYTES;
        int64_t most =
            (int64_t)(is_large ? LARGE_BLOCKS_EACH : BLOCKS_EACH) * problem->multiprocessors;
        pass->splits = smaller(divide_up(threads, pass->threads), most);
    }
    pass->tile = tile_of(1, pass->threads, true);
    pass->chunk = divide_up(pass->along.extent, pass->splits);
}

/* Whether a contiguous row is faster in the row kernel than staged. */
static bool is_long_row(int64_t length, int64_t bytes) {
    enum { STAGED_LENGTH_MAX = 127, STAGED_BYTES_MAX = 512 };
    return bytes >= ROW_BYTES_MIN && (length > STAGED_LENGTH_MAX || bytes > STAGED_BYTES_MAX);
}

bool fold_needs_padding(const uint32_t *positions, int element_size) {
    /* Wider elements are fewer, so each has time for more turns at a bank. */
    enum { BANKS = 32, BANK_BYTES = 4, TURNS_FOR_A_BYTE = 2 };
    uint32_t words[FOLD_WARP];
    int in_bank[BANKS] = {0};
    for (int lane = 0; lane < FOLD_WARP; lane++) {
        words[lane] = positions[lane] * (uint32_t)element_size / BANK_BYTES;
        int first = 0;
        while (words[first] != words[lane]) {
            first++;
        }
        if (first == lane && ++in_bank[words[lane] % BANKS] > TURNS_FOR_A_BYTE * element_size) {
            return true;
        }
    }
    return false;
}

bool fold_shape_slabs(const fold_problem *problem, const fold_layout *others, fold_pass *pass) {
    enum { SECTOR_RESULTS = 8, WIDE_LINES = 512, WIDE_BYTES = 8192 };
    if (!fold_is_dense(&problem->layout)) {
        return false;
    }
    int64_t inner = pass->along.step.source;
    int64_t slab_bytes = pass->along.extent * inner * problem->element_size;
    /* A slab this wide keeps a block of the column kernel busy, which needs fewer instructions. */
    bool wide = inner >= WIDE_LINES && slab_bytes >= WIDE_BYTES;
    if (slab_bytes > FOLD_SLAB_BYTES || wide ||
        (inner == 1 && is_long_row(pass->along.extent, slab_bytes))) {
        return false;
    }
    int64_t slabs = FOLD_SLAB_BYTES / slab_bytes;
    /* So that blocks store their results in whole sectors, or whole cache lines. */
    slabs -= slabs > FOLD_WARP ? slabs % (slabs > FOLD_THREADS ? FOLD_WARP : SECTOR_RESULTS) : 0;
    int64_t width = slabs * inner;
    pass->kernel = FOLD_SLABS;
    /* As many threads to a line as still give every line its threads at once. */
    pass->tile = tile_of(width, power_of_two(FOLD_THREADS / width / 2 + 1, FOLD_THREADS), true);
    pass->inner = fold_small_divisor_of(inner);
    uint32_t starts[FOLD_WARP];
    for (int64_t lane = 0; lane < FOLD_WARP; lane++) {
        int64_t line = lane / pass->tile.height;
        starts[lane] = (uint32_t)(line % inner + line / inner * pass->along.extent * inner +
                                  lane % pass->tile.height * inner);
    }
    pass->padded = fold_needs_padding(starts, problem->element_size);
    pass->blocks = divide_up(line_count(others), width);
    split_lines(pass, 1, 1);
    return true;
}

/* Each thread should have enough packets to pay for combining, which costs more between warps.
 * It gets as few as one round of loads, if that reads whole cache lines or fills the device. */
static int64_t row_lanes(int64_t packets, int64_t lanes_to_fill) {
    enum { PACKETS_IN_WARP = 10, PACKETS_IN_BLOCK = 16, CACHE_LINE_LANES = 8 };
    int64_t thrifty = larger(smaller(divide_up(packets, PACKETS_IN_WARP), FOLD_WARP),
                             divide_up(packets, PACKETS_IN_BLOCK));
    int64_t generous =
        smaller(larger(lanes_to_fill, CACHE_LINE_LANES), divide_up(packets, FOLD_LOADS));
    return power_of_two(larger(thrifty, generous), FOLD_THREADS);
}

bool fold_shape_rows(const fold_problem *problem, const fold_layout *others, fold_pass *pass) {
    int64_t bytes = pass->along.extent * problem->element_size;
    if (pass->along.step.source != 1 || bytes < ROW_BYTES_MIN) {
        return false;
    }
    pass->kernel = FOLD_ROWS;
    int64_t rows = line_count(others);
    int64_t lanes =
        row_lanes(bytes / FOLD_PACKET_BYTES, resident_blocks(problem, pass) * FOLD_THREADS / rows);
    pass->tile = tile_of(FOLD_THREADS / lanes, lanes, true);
    pass->blocks = divide_up(rows, pass->tile.width);
    split_lines(pass, best_splits(problem, pass),
                lanes * FOLD_PACKET_BYTES / problem->element_size);
    return true;
}

void fold_shape_general(const fold_problem *problem, bool may_split, fold_pass *pass) {
    enum { STEPS_WORTH_A_LAUNCH = 4, STEPS_IN_SPLIT = 2 };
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
    int64_t width = FOLD_THREADS / height;
    pass->tile = tile_of(width, height, lengthwise);
    pass->blocks = divide_up(lines, width);
    pass->chunk = larger(length, 1);
    pass->splits = 1;
    if (may_split && length > height * STEPS_WORTH_A_LAUNCH) {
        split_lines(pass, smaller(resident / pass->blocks, length / height / STEPS_IN_SPLIT),
                    height);
    }
}

/* The tile of the column kernel. */
enum {
    TILE_ROW_BYTES = 512,   /* a tile is no narrower, unless the tensor is */
    TILE_MOVES = 32,        /* down its columns, if a flatter tile can make that many */
    SHEARED_ROWS_MIN = 192, /* the sheared tile is tall, and fewer rows do not pay for it */
    SECTOR_BYTES = 32
};

static int64_t slots_per_thread(const fold_problem *problem) {
    return smaller(FOLD_SLOTS_MAX, FOLD_PACKET_BYTES / problem->element_size);
}

/* Tall tiles leave fewer partial results and wide ones read longer runs of memory. Either way a
 * thread needs several moves to pay for setting up. The width is all columns, or a multiple of
 * `unit` that spreads them evenly. */
static fold_tile crosswise_tile(const fold_problem *problem, const fold_pass *pass, int64_t unit) {
    int64_t slots = FOLD_THREADS * slots_per_thread(problem);
    int64_t columns = pass->across.extent;
    int64_t tallest = smaller(slots * problem->element_size / TILE_ROW_BYTES, slots / unit);
    int64_t widest = slots / power_of_two(pass->along.extent / TILE_MOVES, tallest);
    bool whole_rows =
        columns <= widest || (columns <= smaller(2 * widest, slots) && columns % unit != 0);
    int64_t width =
        whole_rows ? columns : round_up(divide_up(columns, divide_up(columns, widest)), unit);
    return tile_of(width, smaller(slots / width, pass->along.extent), false);
}

static fold_tile lengthwise_tile(const fold_problem *problem, const fold_pass *pass) {
    int64_t slots = FOLD_THREADS * slots_per_thread(problem);
    int64_t height = power_of_two(pass->along.extent / TILE_MOVES, slots);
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
    return aligned && pass->across.step.source == 1;
}

/* Eight rows are a whole number of packets, so each row of the tile keeps its alignment as the
 * tile moves. One packet of each row is given up to cover the shear. */
static bool try_sheared(const fold_problem *problem, fold_pass *pass) {
    int64_t columns = pass->across.extent;
    int64_t widest = (int64_t)(FOLD_WARP - 1) * FOLD_SLOTS_MAX;
    pass->kernel = FOLD_SHEARED_COLUMNS;
    pass->tile = tile_of(round_up(divide_up(columns, divide_up(columns, widest)), FOLD_SLOTS_MAX),
                         FOLD_THREADS / FOLD_WARP, false);
    return slots_per_thread(problem) == FOLD_SLOTS_MAX && pass->along.extent >= SHEARED_ROWS_MIN &&
           3 * (int64_t)pass->tile.width >= 2 * widest && fold_is_dense(&problem->layout) &&
           pass->across.step.source == 1;
}

/* Loads of two bytes cannot keep memory busy. */
static bool try_shifted(const fold_problem *problem, fold_pass *pass) {
    pass->kernel = FOLD_SHIFTED_COLUMNS;
    pass->tile = crosswise_tile(problem, pass, FOLD_WARP);
    return problem->element_size == 2 && fold_is_dense(&problem->layout) &&
           is_contiguous(pass, pass->tile, FOLD_SLOTS_MAX);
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
    return is_contiguous(pass, tile, warp_slots);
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
        !try_shifted(problem, pass) && !try_unaligned(problem, pass)) {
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
