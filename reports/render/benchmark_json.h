/* benchmark.json: a record's timings in Google Benchmark's format. docs/performance.md describes
 * the rows. */
#ifndef REPORTS_RENDER_BENCHMARK_JSON_H
#define REPORTS_RENDER_BENCHMARK_JSON_H

#include "reports/record/record.h"

#include <stdio.h>

/* A case that was not timed has no row. The caller checks `out` for errors. */
void benchmark_json_write(record_reader *reader, FILE *out);

#endif
