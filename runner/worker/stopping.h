/* When a process has taken enough samples of a case. */
#ifndef RUNNER_WORKER_STOPPING_H
#define RUNNER_WORKER_STOPPING_H

#include <stdbool.h>
#include <stddef.h>

enum { SAMPLES_MAX = 200, BATCH_MAX = 20 };

/* `kept` samples are in hand after `spent` seconds, of `taken` that include throttled ones. */
bool stopping_rule_is_met(const double *samples, size_t kept, size_t taken, double spent);

/* How many samples to take at a time, if one costs `sample_cost` seconds of wall time. */
int stopping_batch_size(double sample_cost);

#endif
