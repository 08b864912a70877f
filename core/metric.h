/* The figures that a family may report beside its verdict. A new one is a row in metric.c, and
 * from there reaches the record, `compare`, `history` and the HTML page. */
#ifndef CORE_METRIC_H
#define CORE_METRIC_H

#include <stdbool.h>

typedef enum metric_direction {
    METRIC_DESCRIPTIVE, /* neither way is better, so it is shown but never compared */
    METRIC_LOWER_IS_BETTER,
    METRIC_HIGHER_IS_BETTER,
    METRIC_ARRAY /* several numbers, for a chart of their own */
} metric_direction;

typedef struct declared_metric {
    const char *name;
    const char *unit; /* follows a figure; may be empty */
    metric_direction direction;
    double scale;         /* a change is measured against the figure, but at least against this */
    const char *formerly; /* its name in earlier records, or NULL */
} declared_metric;

/* Ends in {0}. */
extern const declared_metric declared_metrics[];

/* By its present or former name; NULL if it is not declared. */
const declared_metric *metric_find(const char *name);

/* Whether it has a better direction, and the two figures differ by more than half a percent. */
bool metric_changed(const declared_metric *metric, double old, double new);

#endif
