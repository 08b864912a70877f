/* Google Benchmark's timing loop, from C. */
#ifndef RUNNER_WORKER_BENCHMARK_SHIM_H
#define RUNNER_WORKER_BENCHMARK_SHIM_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Takes one sample and gives its time, measured on the device. False stops the batch. */
typedef bool benchmark_sampler(void *context, double *seconds);

/* Runs `count` repetitions of one manually timed iteration each, and stores the time that the
 * library reports for each. False if a sample failed. */
bool benchmark_run_batch(benchmark_sampler *sample, void *context, int count, double *seconds);

#ifdef __cplusplus
}
#endif

#endif
