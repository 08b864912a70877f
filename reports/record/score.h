/* Counts a run's results and decides its exit code. Start from {0}. */
#ifndef REPORTS_RECORD_SCORE_H
#define REPORTS_RECORD_SCORE_H

#include "core/verdict.h"

typedef struct score {
    size_t total;
    size_t counts[RESULT_STATUS_COUNT]; /* failures that are known are not among them */
    size_t known;
    size_t fixed;
    char *first_skip; /* reasons, for saying why nothing was checked or done */
    char *first_error;
} score;

void score_add(score *counted, const json_t *result);
void score_free(score *counted);

size_t score_findings(const score *counted);

/* Adds to the array `troubles` each way in which these results, of `planned`, fall short of a
 * finished job. */
void score_add_troubles(const score *counted, size_t planned, json_t *troubles);

outcome score_outcome(const score *counted, const json_t *troubles);

/* "12 passed, 1 failed, 3 skipped", for the caller to free. */
char *score_summary(const score *counted);

#endif
