/* The tile of the column kernel, and the fastest of its readers that the layout allows. */
#include "kernels/reference/native/fold/shapes.h"

#include "kernels/reference/native/fold/grid.h"

#include <stdlib.h>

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
    fold_split_lines(pass, fold_best_splits(problem, pass), pass->tile.height);
    return true;
}
