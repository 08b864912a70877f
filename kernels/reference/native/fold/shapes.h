/* The launch shape of each kernel. Each function takes a pass whose `along` is set, and sets its
 * kernel, tile, grid and chunk. The constants in them were tuned on an H100. */
#ifndef KERNELS_REFERENCE_NATIVE_FOLD_SHAPES_H
#define KERNELS_REFERENCE_NATIVE_FOLD_SHAPES_H

#include "kernels/reference/native/fold/plan.h"

void fold_shape_whole(const fold_problem *problem, fold_pass *pass);

/* These return false, and leave the pass to another, if the kernel does not suit the problem.
 * `others` holds the axes other than `along`. */
bool fold_shape_slabs(const fold_problem *problem, const fold_layout *others, fold_pass *pass);
bool fold_shape_rows(const fold_problem *problem, const fold_layout *others, fold_pass *pass);
/* Spans the first of `others`. */
bool fold_shape_columns(const fold_problem *problem, const fold_layout *others, fold_pass *pass);

void fold_shape_general(const fold_problem *problem, bool may_split, fold_pass *pass);

#endif
