/* A reviewed history as tables. */
#ifndef REPORTS_RENDER_HISTORY_TABLE_H
#define REPORTS_RENDER_HISTORY_TABLE_H

#include "reports/gates/history/trend.h"
#include "reports/render/grid.h"

/* The verdict, then the cases that are slower, faster or inconclusive. */
void review_print_check(const review *reviewed, bool allow_inconclusive, markup style, FILE *out);

/* Every case, with its runs one by one. */
void review_print_runs(const review *reviewed, markup style, FILE *out);

#endif
