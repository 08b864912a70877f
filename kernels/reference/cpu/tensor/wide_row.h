/* Runs a kernel on each row of a call's first input, widened to doubles. Dtypes, layouts, threads
 * and calls in place are all dealt with here, so that a kernel is only its arithmetic. */
#ifndef KERNELS_REFERENCE_CPU_TENSOR_WIDE_ROW_H
#define KERNELS_REFERENCE_CPU_TENSOR_WIDE_ROW_H

#include "kernels/reference/cpu/rows/lanes.h"

enum { WIDE_ROW_INPUTS_MAX = 3 };

typedef struct wide_row {
    const assay_call *call;
    int64_t index; /* among the rows, in row-major order */
    int64_t n;
    /* The kernel replaces the row with its result. A reduction leaves that in x[0]. */
    union {
        double *x;
        uint64_t *integers;
    };
    double *scratch;                 /* n values, for the kernel's own use */
    lane *room[WIDE_ROW_INPUTS_MAX]; /* for a row of each input */
} wide_row;

typedef void row_kernel(const wide_row *row);

/* The most elements that a row of any input has. Rows lie along the last axis, but those of
 * index_add are its columns, since each column is summed by itself. */
int64_t wide_row_longest(const assay_call *call);

/* Row `index` of another input, which is valid until that input is loaded again. */
double *wide_row_load(const wide_row *row, int input, int64_t index);

/* The element of an i64 input at a row-major position. */
int64_t wide_row_integer(const wide_row *row, int input, int64_t position);

assay_status wide_row_each(assay_call *call, row_kernel *kernel);

#endif
