/* The geometry of the brick kernel, on the host and on the device.
 *
 * Of the axes that a pass reduces, up to two are inner and up to two are outer. A slab is the
 * tensor's axes up to the last inner one, and a stretch its axes below the first outer one. A brick
 * takes some slabs of a stretch, at every position of the outer axes; each of those is a run. */
#ifndef KERNELS_REFERENCE_NATIVE_FOLD_BRICK_H
#define KERNELS_REFERENCE_NATIVE_FOLD_BRICK_H

#include "kernels/reference/native/fold/space.h"

enum {
    FOLD_BRICK_SIDES = 2,
    FOLD_BRICK_LINE_MAX = 128, /* longer ones are too few in a brick to pay for their table */
    FOLD_BRICK_GROUP = 4       /* entries of the table that a thread reads at once */
};

/* Sizes and gaps are in elements. A gap is what a reduced axis adds to a dense numbering of the
 * others, each time that those below it have gone round. */
typedef struct fold_brick {
    int64_t size; /* of the tensor */
    /* A brick whose first run lies between these has all its packets inside the tensor. */
    int64_t first_safe;
    int64_t last_safe;
    int64_t stretch_slabs;
    int64_t stretch_step;
    int64_t stretch_gap;
    int64_t run_step;
    int64_t run_gap;
    fold_divisor in_stretch;       /* bricks */
    fold_divisor stretches;        /* between the outer axes */
    fold_small_divisor first_runs; /* the extent of the first outer axis */
    fold_small_divisor packets;    /* that each run has in shared memory */
    fold_small_divisor lines_below[FOLD_BRICK_SIDES];
    uint32_t line_gaps[FOLD_BRICK_SIDES];
    uint32_t runs;
    uint32_t slabs; /* in a whole brick */
    uint32_t slab_size;
    uint32_t slab_lines;
} fold_brick;

typedef struct fold_brick_site {
    int64_t corner;
    int64_t first_line;
    uint32_t slabs;
} fold_brick_site;

FOLD_SHARED fold_brick_site fold_brick_site_of(const fold_brick *brick, int64_t number) {
    int64_t stretch = fold_divide(number, &brick->in_stretch);
    int64_t slab = (number - stretch * brick->in_stretch.value) * brick->slabs;
    int64_t left = brick->stretch_slabs - slab;
    fold_brick_site site = {stretch * brick->stretch_step +
                                fold_divide(stretch, &brick->stretches) * brick->stretch_gap +
                                slab * brick->slab_size,
                            (stretch * brick->stretch_slabs + slab) * brick->slab_lines,
                            left < brick->slabs ? (uint32_t)left : brick->slabs};
    return site;
}

/* Where a run starts, from the brick's corner. */
FOLD_SHARED int64_t fold_brick_run(const fold_brick *brick, uint32_t run) {
    return run * brick->run_step + fold_small_divide(run, brick->first_runs) * brick->run_gap;
}

/* Where a line starts, in the first run. */
FOLD_SHARED uint32_t fold_brick_line(const fold_brick *brick, uint32_t line) {
    return line + fold_small_divide(line, brick->lines_below[0]) * brick->line_gaps[0] +
           fold_small_divide(line, brick->lines_below[1]) * brick->line_gaps[1];
}

#endif
