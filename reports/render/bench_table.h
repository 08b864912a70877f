/* What `assay bench` prints. */
#ifndef REPORTS_RENDER_BENCH_TABLE_H
#define REPORTS_RENDER_BENCH_TABLE_H

#include "reports/gates/baseline.h"
#include "reports/record/score.h"

#include <stdio.h>

/* Prints a table for each family, with the targets side by side. With a `baseline` label it then
 * prints that gate's comparisons, and gives its verdict, for the caller to free. */
gate_verdict bench_table_print(FILE *out, const json_t *header, const case_result *results,
                               size_t count, const char *baseline, compare_rules rules);

#endif
