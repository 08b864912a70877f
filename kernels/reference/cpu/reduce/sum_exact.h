/* The correctly rounded sum of f32 or f64 values, through one long fixed-point number. */
#ifndef KERNELS_REFERENCE_CPU_REDUCE_SUM_EXACT_H
#define KERNELS_REFERENCE_CPU_REDUCE_SUM_EXACT_H

#include "kernels/reference/cpu/rows/rows.h"

/* `extra` plus the row that starts at `start`, rounded to the precision of the input. */
double sum_exact(const rows *all, const void *start, double extra);

#endif
