#include "kernels/reference/native/fold/shapes.h"

#include "kernels/reference/native/fold/grid.h"

/* A shorter row is not worth even one thread's packets. */
enum { ROW_BYTES_MIN = FOLD_LOADS * FOLD_PACKET_BYTES };

/* One block if it can ask for everything at once. More than two for each multiprocessor only add
 * to the work of the last. */
void fold_shape_whole(const fold_problem *problem, fold_pass *pass) {
    enum { GRID_THREADS = 512, BLOCKS_EACH = 2 };
    int64_t threads = divide_up(pass->along.extent * problem->element_size,
                                (int64_t)FOLD_LOADS * FOLD_PACKET_BYTES);
    pass->kernel = FOLD_WHOLE;
    pass->blocks = 1;
    if (threads <= FOLD_WHOLE_THREADS) {
        pass->threads = (int)larger(FOLD_WARP, power_of_two(threads, FOLD_WHOLE_THREADS));
        pass->splits = 1;
    } else {
        pass->threads = GRID_THREADS;
        int64_t most = smaller(fold_resident_blocks(problem, pass),
                               (int64_t)BLOCKS_EACH * problem->multiprocessors);
        pass->splits = smaller(divide_up(threads, GRID_THREADS), most);
    }
    pass->tile = tile_of(1, pass->threads, true);
    pass->chunk = divide_up(pass->along.extent, pass->splits);
}

/* Whether a contiguous row is faster in the row kernel than staged. */
static bool is_long_row(int64_t length, int64_t bytes) {
    enum { STAGED_LENGTH_MAX = 47, STAGED_BYTES_MAX = 512 };
    return bytes >= ROW_BYTES_MIN && (length > STAGED_LENGTH_MAX || bytes > STAGED_BYTES_MAX);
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
    pass->padded = slab_bytes % FOLD_PACKET_BYTES == 0;
    pass->blocks = divide_up(line_count(others), width);
    fold_split_lines(pass, 1, 1);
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
    int64_t lanes = row_lanes(bytes / FOLD_PACKET_BYTES,
                              fold_resident_blocks(problem, pass) * FOLD_THREADS / rows);
    pass->tile = tile_of(FOLD_THREADS / lanes, lanes, true);
    pass->blocks = divide_up(rows, pass->tile.width);
    fold_split_lines(pass, fold_best_splits(problem, pass),
                     lanes * FOLD_PACKET_BYTES / problem->element_size);
    return true;
}

void fold_shape_general(const fold_problem *problem, bool may_split, fold_pass *pass) {
    enum { STEPS_WORTH_A_LAUNCH = 4, STEPS_IN_SPLIT = 2 };
    pass->kernel = FOLD_GENERAL;
    const fold_layout *layout = &problem->layout;
    int64_t lines = fold_count(layout, false);
    int64_t length = pass->along.extent;
    int64_t resident = fold_resident_blocks(problem, pass);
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
        fold_split_lines(pass, smaller(resident / pass->blocks, length / height / STEPS_IN_SPLIT),
                         height);
    }
}
