/* A comparison for people and for scripts. */
#ifndef REPORTS_RENDER_COMPARISON_TABLE_H
#define REPORTS_RENDER_COMPARISON_TABLE_H

#include "reports/gates/compare/comparison.h"
#include "reports/record/score.h"
#include "reports/render/grid.h"

/* The verdict, then a section for each kind of change. With `row_limit` above zero a section shows
 * no more rows than that, and says how many it left out. */
void comparison_print(const comparison *compared, markup style, size_t row_limit, FILE *out);

/* What fits a page: no verdict line, and the few largest changes of each kind that matters. */
void comparison_print_brief(const comparison *compared, markup style, FILE *out);

/* Adds its outcome and the reasons for it, for the reports on the new run, which is a record. */
void comparison_add_to_gate(const comparison *compared, gate_verdict *gate);

/* The whole comparison as one JSON object. */
void comparison_print_json(const comparison *compared, FILE *out);

#endif
