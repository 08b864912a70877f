/* When a case's times have settled, and when a process has taken enough samples of it. */
#ifndef RUNNER_WORKER_STOPPING_H
#define RUNNER_WORKER_STOPPING_H

#include <stdbool.h>
#include <stddef.h>

enum { SAMPLES_MAX = 200, BATCH_MAX = 20 };

/* The median of some times, and its standard error as a share of it. */
typedef struct time_level {
    double median;
    double noise;
} time_level;

/* Of 1 to SAMPLES_MAX samples. */
time_level stopping_level(const double *samples, size_t count);

/* Whether two levels are further apart than `share` and their noise together explain. */
bool stopping_levels_differ(time_level earlier, time_level later, double share);

/* `kept` samples are in hand after `spent` seconds, of `taken` that include throttled ones. */
bool stopping_rule_is_met(const double *samples, size_t kept, size_t taken, double spent);

/* How many samples to take at a time, if one costs `sample_cost` seconds of wall time. */
int stopping_batch_size(double sample_cost);

#endif
