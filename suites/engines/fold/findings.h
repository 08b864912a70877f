/* Counts judgements, and turns the worst of each kind into a finding. */
#ifndef SUITES_ENGINES_FOLD_FINDINGS_H
#define SUITES_ENGINES_FOLD_FINDINGS_H

#include "suites/engines/fold/case.h"

typedef struct miss {
    fold_judgement judged;
    int64_t output;
    const mark *marks;
    int mark_count;
    element got;
    element want;
} miss;

/* Start from {0}. */
typedef struct fold_findings {
    int64_t counts[JUDGED_KINDS];
    miss worst[JUDGED_KINDS]; /* the largest error, and of those the first output */
    double largest_error;
} fold_findings;

/* Judges one output. The row's marks must last until the report. */
void fold_findings_add(fold_findings *counted, const fold_case *check, const fold_row *subject,
                       const void *got);
void fold_findings_merge(fold_findings *counted, const fold_findings *other);

/* Puts the findings in the verdict. False if it holds a failure. */
bool fold_findings_report(const fold_findings *counted, const fold_case *check, const source *data);

/* The view and the row behind an output, for the caller to free. */
char *fold_describe_input(const fold_case *check, const source *data, const miss *worst);

#endif
