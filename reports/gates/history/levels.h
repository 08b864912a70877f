/* A sequence of log times as levels and noise. */
#ifndef REPORTS_GATES_HISTORY_LEVELS_H
#define REPORTS_GATES_HISTORY_LEVELS_H

#include "core/statistics.h"

/* The standard deviation from run to run, as the `error` of the result, in a way that steps, drift
 * and outliers hardly move. `within` is what the processes of a run say about the error of its
 * mean, which is the least that it can be. NaN if neither gives it. */
estimate levels_noise(const double *values, size_t count, estimate within);

/* Splits the values into the stretches that minimise the squared deviations from their means plus
 * `penalty` for each stretch. Sets starts[i] to where the stretch of values[i] starts. */
void levels_split(const double *values, size_t count, double penalty, size_t *starts);

#endif
