/* The random choices from which a family draws one case of a hunt over shapes. */
#ifndef SUITES_DICE_H
#define SUITES_DICE_H

#include "suites/case.h"

struct dice {
    uint64_t seed;
    uint64_t number; /* of the case in its hunt */
    uint64_t rolled;
    /* Every extent of this case is a multiple of it. Libraries keep their fastest and most
     * intricate kernels for calls whose extents are all aligned, which separate rolls rarely give.
     */
    int64_t grain;
    /* Multiply limits on size by this. It is 1, or 32 in the few cases that may take longer. */
    int64_t room;
    bool on_gpu; /* the target's arithmetic costs next to nothing */
};

dice dice_for(uint64_t seed, uint64_t number, bool on_gpu);

/* Uniform from 0 to `bound` - 1. */
int64_t dice_below(dice *rolls, int64_t bound);

/* True `share` of the time. */
bool dice_chance(dice *rolls, double share);

/* From 1 to `most`: log-uniform, and often next to a multiple of a power of two. */
int64_t dice_count(dice *rolls, int64_t most);

/* The same, but a multiple of the grain unless `most` is less than that. */
int64_t dice_extent(dice *rolls, int64_t most);

/* Draws `rank` extents whose product is at most `most`. Any of them may be the long one. */
void dice_shape(dice *rolls, int rank, int64_t most, int64_t *shape);

/* Elements from an aligned address to a tensor. It is mostly 0. */
int64_t dice_offset(dice *rolls);

/* Sets a key to one of the space-separated `words`. Repeat a word to favour it. */
void dice_word(dice *rolls, test_case *subject, const char *key, const char *words);

#endif
