/* What changed between two runs, and what a gate should make of it. */
#ifndef REPORTS_GATES_COMPARE_COMPARISON_H
#define REPORTS_GATES_COMPARE_COMPARISON_H

#include "reports/gates/compare/snapshot.h"
#include "reports/gates/compare/speed.h"

/* In the order in which they are shown. A case may have several. */
typedef enum change_kind {
    CHANGE_BROKE,       /* a failure that no known finding covers, and that the old run lacks */
    CHANGE_VANISHED,    /* checked in the old run, absent from the new */
    CHANGE_NOW_SKIPPED, /* checked in the old run */
    CHANGE_SLOWER,
    CHANGE_LESS_ACCURATE, /* by more than the rules allow */
    CHANGE_UNCHECKED,     /* assay could not do the job in the new run */
    CHANGE_INCONCLUSIVE,
    CHANGE_ARITHMETIC, /* a trait that `probe` measures */
    CHANGE_BITS,
    CHANGE_METRIC,
    CHANGE_FIXED,
    CHANGE_VERDICT, /* any other change of verdict */
    CHANGE_FASTER,
    CHANGE_ADDED,
    CHANGE_REMOVED, /* absent from the new run, and not checked in the old */
    CHANGE_SAME_SPEED,
    CHANGE_KIND_COUNT
} change_kind;

/* `old` is NULL for a case that only the new run has, and the other way round. */
typedef struct change {
    change_kind kind;
    const snapshot_case *old;
    const snapshot_case *new;
    speed_change speed;            /* of the four kinds that are about speed */
    const declared_metric *metric; /* the first that changed */
} change;

typedef struct compare_rules {
    double threshold; /* a fraction */
    bool same_bits;
    bool same_accuracy;
    double accuracy_threshold; /* with `same_accuracy`: the fraction by which a metric may worsen */
    bool allow_inconclusive;
    bool paired;        /* both snapshots come from one interleaved run */
    size_t other_cases; /* timed cases of other comparisons that feed the same gate */
} compare_rules;

/* Borrows from its snapshots. */
typedef struct comparison {
    const snapshot *old;
    const snapshot *new;
    compare_rules rules;
    change *changes; /* in the new run's order, then what only the old run has */
    size_t count;
    size_t counts[CHANGE_KIND_COUNT];
    size_t shared;        /* cases in both runs */
    size_t checked;       /* of those, the ones with a verdict in both */
    size_t timed;         /* of those, the ones timed in both */
    size_t speeds;        /* of those, the ones whose times are of one cache state */
    size_t inexcusable;   /* inconclusive, but past SPEED_EXCUSABLE_RATIO */
    size_t measured;      /* cases with a metric of accuracy in both */
    size_t digested;      /* cases whose bits could be compared */
    size_t still_failing; /* in the same way, and not known */
    bool same_inputs;     /* without which bits and metrics are not compared */
    double mean_change;   /* of the geometric mean of the times; NaN if there are none */
    json_t *environment;  /* {name: [old, new]}, for each fact that differs; a text or null */
} comparison;

comparison comparison_make(const snapshot *old, const snapshot *new, const compare_rules *rules);

/* The traits that differ, such as "input bits from 23 to 10", for the caller to free. */
char *arithmetic_differences(const snapshot_case *old, const snapshot_case *new);

/* Whether a change of this kind gives exit 1. */
bool comparison_fails_on(const comparison *compared, change_kind kind);

/* Why the comparison cannot vouch for the new run, as a static text, or NULL if it can. */
const char *comparison_obstacle(const comparison *compared);

outcome comparison_outcome(const comparison *compared);

/* Reads the percentage of --accuracy-threshold, or NULL if it was not given, into the rules. */
bool compare_rules_set_accuracy(compare_rules *rules, const char *percent, problem *why);

/* Such as "1 slower, 49 at the same speed", for the caller to free. */
char *comparison_summary(const comparison *compared);

void comparison_free(comparison *compared);

#endif
