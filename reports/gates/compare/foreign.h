/* The JSON of Google Benchmark, nvbench or pytest-benchmark as a snapshot. */
#ifndef REPORTS_GATES_COMPARE_FOREIGN_H
#define REPORTS_GATES_COMPARE_FOREIGN_H

#include "reports/gates/compare/snapshot.h"

enum { BENCHMARK_SCHEMA_VERSION = 1 };

/* Adds the file's cases to a snapshot just started, and gives it a header. For Google Benchmark
 * `real_time` is the time, and a repetition stands for a process. */
bool foreign_read(snapshot *run, const char *path, problem *why);

#endif
