/* Reduces a row in 64-bit arithmetic: batches in order, and those pairwise. The tree depends on
 * the row's length alone, so the result does not depend on the number of threads. */
#ifndef KERNELS_CPU_REDUCE_TREE_H
#define KERNELS_CPU_REDUCE_TREE_H

#include "kernels/cpu/rows/rows.h"

typedef struct partial {
    lane part[2];
} partial;

/* Folds `count` values, by part, into a partial result. */
typedef partial combiner(partial total, const lane *real, const lane *imaginary, int count);

typedef struct operation {
    combiner *combine;
    partial identity;
} operation;

/* `combine` is NULL if the operation does not exist in the dtype. */
operation operation_find(const char *name, assay_dtype type);

partial tree_reduce(const rows *all, const operation *op, const void *start, int64_t first,
                    int64_t count);

/* The most operations on any element's path through a row of this length. */
int tree_depth(int64_t length);

#endif
