/* Whether a case is now slower than it has been. docs/performance.md gives the rules. */
#ifndef REPORTS_GATES_HISTORY_TREND_H
#define REPORTS_GATES_HISTORY_TREND_H

#include "reports/gates/history/history.h"

typedef enum trend_verdict {
    TREND_STEP,
    TREND_DRIFT,
    TREND_INCONCLUSIVE,
    TREND_FASTER,
    TREND_STEADY,
    TREND_NEW,    /* it has one run */
    TREND_ABSENT, /* it is not in its model's latest run */
    TREND_VERDICT_COUNT
} trend_verdict;

/* What was made of one point. */
typedef struct trend_mark {
    double level; /* seconds; NaN for a run that was set aside */
    bool step;    /* a level starts here that passes the threshold, up or down */
} trend_mark;

typedef struct trend {
    trend_verdict verdict;
    const char *remark; /* static; why it is inconclusive */
    bool inexcusable;   /* it is, in a way that --allow-inconclusive does not pass */
    bool alone;         /* it has no two runs that could be compared */
    double before;      /* seconds: the level that the present is compared with */
    double now;
    size_t first_bad;  /* of a step or a drift: a point's index */
    size_t settled;    /* the point from which the present level holds */
    trend_mark *marks; /* one for each point; the caller frees them */
} trend;

/* `threshold` is a fraction. The test is corrected for `series_count` series. */
trend trend_of(const history_series *series, double threshold, size_t series_count);

bool trend_is_slower(const trend *found);
const char *trend_name(trend_verdict kind);

/* The trends of a whole history. Borrows the history. */
typedef struct review {
    const history *past;
    trend *trends; /* one for each series */
    size_t counts[TREND_VERDICT_COUNT];
    size_t compared; /* the series of the latest run that have an earlier one */
    size_t inexcusable;
} review;

review review_make(const history *past, double threshold);
void review_free(review *reviewed);

outcome review_outcome(const review *reviewed, bool allow_inconclusive);

/* Such as "1 slower by a step, 49 steady", for the caller to free. */
char *review_summary(const review *reviewed);

#endif
