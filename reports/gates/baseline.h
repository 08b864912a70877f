/* The gate of `assay bench --baseline`: targets compared within one interleaved run. */
#ifndef REPORTS_GATES_BASELINE_H
#define REPORTS_GATES_BASELINE_H

#include "reports/gates/compare/comparison.h"

#include <stdio.h>

/* Prints the comparison of each of the other `labels` (an object's keys) with `baseline`, and sets
 * `gate` to the worst of their outcomes. */
bool baseline_gate(FILE *out, const json_t *header, const json_t *results, json_t *labels,
                   const char *baseline, compare_rules rules, outcome *gate, problem *why);

#endif
