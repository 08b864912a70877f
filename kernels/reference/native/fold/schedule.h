/* Chooses the kernels and launch shapes for a reduction. Plain C, with no CUDA.
 *
 * A line is the elements that one pass combines into one result. The fast kernels reduce a single
 * axis. If lines must be split among blocks, or other reduced axes remain, the pass leaves
 * partial results in the workspace, and the next pass reduces those. The schedule depends only on
 * the layout, the alignment and the device, so results are the same from run to run. */
#ifndef KERNELS_REFERENCE_NATIVE_FOLD_SCHEDULE_H
#define KERNELS_REFERENCE_NATIVE_FOLD_SCHEDULE_H

#include "kernels/reference/native/fold/shapes.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fold_schedule {
    int pass_count; /* 0 for an empty output */
    fold_pass passes[FOLD_PASSES_MAX];
    fold_place origin;
    size_t workspace_size;
    int64_t depth; /* no element goes through more operations, counting one for `init` */
} fold_schedule;

/* Returns false if the grid would be larger than CUDA allows. */
bool fold_schedule_make(const fold_problem *problem, fold_schedule *schedule);

#ifdef __cplusplus
}
#endif

#endif
