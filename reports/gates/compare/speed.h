/* Whether one case got slower. docs/performance.md gives the rules and their error rates. */
#ifndef REPORTS_GATES_COMPARE_SPEED_H
#define REPORTS_GATES_COMPARE_SPEED_H

#include "core/problem.h"
#include "reports/record/timings.h"

#define SPEED_DEFAULT_THRESHOLD "2%"

/* The chance that any interval of a comparison misses, and the slowdown that "same" rules out. */
#define SPEED_RISK 0.05
#define SPEED_MARGIN 0.10

/* A time this many times another is beyond what noise or another program on the device is allowed
 * to excuse, even where it cannot be proved: --allow-inconclusive does not pass it. */
#define SPEED_EXCUSABLE_RATIO 3

typedef enum speed_verdict {
    SPEED_SAME,
    SPEED_SLOWER,
    SPEED_FASTER,
    SPEED_INCONCLUSIVE
} speed_verdict;

typedef struct speed_rules {
    double threshold;   /* the least change that counts, as a fraction */
    size_t cases;       /* judged together, for which the interval is corrected */
    bool paired;        /* process N of both sides ran in the same round */
    bool other_machine; /* the two sides' controls cannot be compared */
} speed_rules;

/* Changes are fractions of the old time. What could not be estimated is NaN. */
typedef struct speed_change {
    speed_verdict verdict;
    double old_seconds;
    double new_seconds;
    double change;
    double low;
    double high;
    const char *remark; /* static or NULL; always there for an inconclusive case */
} speed_change;

speed_change speed_judge(const timings *old, const timings *new, const speed_rules *rules);

/* Reads --threshold's percentage, with or without its % sign, as a fraction. */
bool speed_parse_threshold(const char *source, double *fraction, problem *why);

#endif
