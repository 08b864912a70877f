/* Reduces a row in 64-bit arithmetic: batches in order, and those pairwise. The tree depends on
 * the row's length alone, so the result does not depend on the number of threads. */
#ifndef KERNELS_REFERENCE_CPU_REDUCE_TREE_H
#define KERNELS_REFERENCE_CPU_REDUCE_TREE_H

#include "kernels/reference/cpu/rows/rows.h"

typedef struct partial {
    lane part[2];
} partial;

typedef struct batch {
    const lane *real;
    const lane *imaginary; /* may be NULL unless the dtype is complex */
    int count;
} batch;

typedef partial combiner(partial total, batch values);

typedef struct tree_operation {
    combiner *combine;
    partial identity;
} tree_operation;

/* `combine` is NULL if the operation does not exist in the dtype. */
tree_operation operation_find(const char *name, assay_dtype type);

static inline partial operation_join(const tree_operation *op, partial left, partial right) {
    return op->combine(left, (batch){&right.part[0], &right.part[1], 1});
}

partial tree_reduce(const rows *all, const tree_operation *op, const void *start, int64_t first,
                    int64_t count);

/* The most operations on any element's path through a row of this length. */
int tree_depth(int64_t length);

#endif
