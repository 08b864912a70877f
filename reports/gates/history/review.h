/* The trends of a whole history, its verdict, and both as tables. */
#ifndef REPORTS_GATES_HISTORY_REVIEW_H
#define REPORTS_GATES_HISTORY_REVIEW_H

#include "reports/gates/history/trend.h"
#include "reports/render/grid.h"

/* Borrows the history. */
typedef struct review {
    const history *past;
    trend *trends; /* one for each series */
    size_t counts[TREND_VERDICT_COUNT];
    size_t compared; /* the series of the latest run that have an earlier one */
} review;

review review_make(const history *past, double threshold);
void review_free(review *reviewed);

outcome review_outcome(const review *reviewed, bool allow_inconclusive);

/* Such as "1 slower by a step, 49 steady", for the caller to free. */
char *review_tally(const review *reviewed);

/* The verdict, then the cases that are slower, faster or inconclusive. */
void review_print_check(const review *reviewed, bool allow_inconclusive, markup style, FILE *out);

/* Every case, with its runs one by one. */
void review_print_runs(const review *reviewed, markup style, FILE *out);

#endif
