/* Counts rulings, and turns the worst of each kind into a finding. */
#ifndef SUITES_ENGINES_FOLD_TALLY_H
#define SUITES_ENGINES_FOLD_TALLY_H

#include "suites/engines/fold/plan.h"

typedef struct miss {
    ruling ruled;
    int64_t output;
    const mark *marks;
    int mark_count;
    element got;
    element want;
} miss;

/* Start from {0}. */
typedef struct tally {
    int64_t counts[RULED_KINDS];
    miss worst[RULED_KINDS]; /* the largest error, and of those the first output */
    double largest_error;
    bool poison_passes; /* some output would not have failed if it were unwritten */
} tally;

/* Judges one output. The row's marks must last until the report. */
void tally_add(tally *counted, const plan *check, const row *subject, const void *got);
void tally_merge(tally *counted, const tally *other);

/* Puts the tally in the verdict. False if it holds a failure. */
bool tally_report(const tally *counted, const plan *check, const source *data);

/* Reports `count` outputs that kept the poison of two calls. `got` is in the first of them. */
void tally_report_unwritten(const plan *check, int64_t output, const element *got, int64_t count);

#endif
