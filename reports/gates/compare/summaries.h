/* The JSON of nvbench and of pytest-benchmark, which sum up each case from one process. */
#ifndef REPORTS_GATES_COMPARE_SUMMARIES_H
#define REPORTS_GATES_COMPARE_SUMMARIES_H

#include "reports/gates/compare/snapshot.h"

typedef struct summary_format {
    const char *name;
    const char *mark; /* the member that tells a row of "benchmarks" as this format's */
    bool (*take_row)(snapshot *run, const json_t *row, problem *why);
    /* Gives the snapshot a header and its cases their devices, from the file's other members. */
    bool (*finish)(snapshot *run, const json_t *members, problem *why);
} summary_format;

/* NULL if the row is of neither. */
const summary_format *summary_format_of(const json_t *row);

/* Of the logarithms of `count` log-normal times with this mean and standard deviation. */
moments log_normal_moments(double mean, double deviation, double count);

#endif
