/* Sums up judged points as a case's findings and metrics. */
#ifndef SUITES_ENGINES_ACCURACY_TALLY_H
#define SUITES_ENGINES_ACCURACY_TALLY_H

#include "core/verdict.h"
#include "suites/engines/accuracy/judge.h"

enum { ULP_HISTOGRAM_BINS = 9, ERROR_MAP_SIDE = 16 };

/* Some points, and the worst of them. */
typedef struct point_group {
    int64_t count;
    double error;
    point at, got, want;
} point_group;

/* Start from {0}. */
typedef struct point_tally {
    point_group all;
    point_group failed[POINT_FAILURE_COUNT];
    int64_t left_out;
    bool worst_only; /* the groups were filled in directly, so there is no histogram */
    double norm_error;
    double histogram[ULP_HISTOGRAM_BINS];
    double map[ERROR_MAP_SIDE * ERROR_MAP_SIDE];
    bool mapped[ERROR_MAP_SIDE * ERROR_MAP_SIDE];
} point_tally;

void point_tally_add(point_tally *tally, const point *at, const truth *want, const point *got,
                     const judgement *judged);

/* One finding for each kind of failure, and the metrics; a skip if no point counted. */
void point_tally_report(const point_tally *tally, const point_rule *rule, verdict *judged);

#endif
