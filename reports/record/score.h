/* Counts a run's results and decides its exit code. Start from {0}. */
#ifndef REPORTS_RECORD_SCORE_H
#define REPORTS_RECORD_SCORE_H

#include "reports/record/breakdown.h"

/* In the trouble that counts such cases. */
#define SCORE_NOT_RUN " of the cases could not be run, first "

typedef struct score {
    size_t total;
    size_t counts[RESULT_STATUS_COUNT]; /* failures that are known are not among them */
    size_t known;
    size_t natures[NATURE_COUNT]; /* of those */
    size_t fixed;
    char *first_skip; /* reasons, for saying why nothing was checked or done */
    char *first_error;
    /* Whether any case was checked of each part of the run that its command line named, under a
     * phrase such as "on cub"; or NULL. */
    json_t *named;
    const char *stage; /* of a qualification, if these are one stage's results; or NULL */
    breakdown groups;
} score;

/* What a gate makes of a run, beyond its cases' own verdicts. Start from {0}, which held. */
typedef struct gate_verdict {
    outcome code;
    json_t *regressions; /* each with a result's `id`, `device` and `variant`, and a finding's
                            `kind` and `message`; or NULL */
    json_t *troubles;    /* texts, for what is no one result's doing; or NULL */
} gate_verdict;

/* Adds the items of the array `regressions`, which may be NULL. */
void gate_add_regressions(gate_verdict *gate, const json_t *regressions);
PRINTF_LIKE(2) void gate_add_trouble(gate_verdict *gate, const char *format, ...);
void gate_free(gate_verdict *gate);

void score_add(score *counted, const case_result *result);
void score_free(score *counted);

size_t score_findings(const score *counted);

void score_note_named(score *counted, const char *phrase, bool checked);

/* Whether every case was skipped. A shard may be all skips, and is judged when it is merged. */
bool score_checked_nothing(const score *counted, const json_t *header);

/* Adds to the array `troubles` each way in which these results fall short of the job that the
 * record's header describes. */
void score_add_troubles(const score *counted, const json_t *header, json_t *troubles);

outcome score_outcome(const score *counted, const json_t *troubles);

/* The last line of a record, as a new object. */
json_t *score_footer(const score *counted, double seconds, outcome code, json_t *troubles,
                     json_t *regressions);

/* " (2 by defects, 1 as documented)", or "" if no known failure has a nature. Free it. */
char *score_natures(const score *counted);

/* "12 passed, 1 failed, 3 skipped", for the caller to free. */
char *score_summary(const score *counted);

#endif
