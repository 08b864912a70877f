/* What `assay bench` prints. */
#ifndef REPORTS_RENDER_BENCH_TABLE_H
#define REPORTS_RENDER_BENCH_TABLE_H

#include "core/problem.h"

#include <jansson.h>
#include <stdio.h>

/* Prints a table for each family, with the targets side by side. `results` is an array.
 *
 * With a `baseline` label it then compares every other target with that one, paired by round, and
 * sets `gate` as `assay compare` would exit; without, to OUTCOME_HELD. `threshold` is a fraction.
 * Fails, after the tables, if `baseline` names no target or the only one. */
bool bench_table_print(FILE *out, const json_t *header, const json_t *results, const char *baseline,
                       double threshold, bool allow_inconclusive, outcome *gate, problem *why);

#endif
