/* The arithmetic of launch shapes, and how lines are split among blocks. */
#ifndef KERNELS_REFERENCE_NATIVE_FOLD_GRID_H
#define KERNELS_REFERENCE_NATIVE_FOLD_GRID_H

#include "kernels/reference/native/fold/plan.h"

/* Splits are the grid's second dimension. */
enum { FOLD_SPLITS_MAX = 65535 };

static inline int64_t smaller(int64_t left, int64_t right) {
    return left < right ? left : right;
}

static inline int64_t larger(int64_t left, int64_t right) {
    return left > right ? left : right;
}

static inline int64_t round_up(int64_t number, int64_t unit) {
    return divide_up(number, unit) * unit;
}

/* The least power of two that reaches `wanted`, but at most `limit`, itself a power of two. */
static inline int64_t power_of_two(int64_t wanted, int64_t limit) {
    int64_t power = 1;
    while (power < wanted && power < limit) {
        power *= 2;
    }
    return power;
}

static inline int64_t line_count(const fold_layout *others) {
    return fold_count(others, true) * fold_count(others, false);
}

static inline fold_tile tile_of(int64_t width, int64_t height, bool lengthwise) {
    fold_tile tile = {
        .width = (uint32_t)width, .height = (uint32_t)height, .lengthwise = lengthwise};
    tile.fastest = fold_small_divisor_of(lengthwise ? height : width);
    return tile;
}

/* How many blocks of the pass's kernel the device runs at a time. */
int64_t fold_resident_blocks(const fold_problem *problem, const fold_pass *pass);

/* Cuts lines into about `wanted` chunks, each a multiple of `unit` and none empty. */
void fold_split_lines(fold_pass *pass, int64_t wanted, int64_t unit);

/* The number of chunks that should finish soonest, for a pass whose tile and blocks are set. */
int64_t fold_best_splits(const fold_problem *problem, const fold_pass *pass);

#endif
