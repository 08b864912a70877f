/* The times of many runs, in one SQLite file. */
#ifndef REPORTS_GATES_HISTORY_HISTORY_H
#define REPORTS_GATES_HISTORY_HISTORY_H

#include "core/text.h"
#include "reports/gates/compare/snapshot.h"

#include <stdint.h>

/* One case in one run. Its texts belong to the history. */
typedef struct history_point {
    int64_t run;   /* rises in the order in which the runs were added */
    int64_t place; /* rises in the order in which they started */
    const char *label;
    const char *started;
    const char *driver;  /* NULL without a GPU */
    const char *metrics; /* such as "ulp 0.5, ulp_norm 0.4"; or NULL */
    moments times;       /* of the log seconds of its quiet processes */
    double control;      /* seconds, or NaN */
    bool disturbed;      /* the control moved within the run */
    bool held;           /* the stream was, so the time leaves out the launch */
} history_point;

/* Whether a series is still being timed. The runs that share a label count as one. */
typedef enum history_presence {
    PRESENCE_LATEST,    /* it is in the latest run of all */
    PRESENCE_CURRENT,   /* it is in its model's latest run */
    PRESENCE_UNCERTAIN, /* it is not, but it may be another part of that commit, or misdated */
    PRESENCE_DROPPED
} history_presence;

/* One case on one model of device, oldest run first. Never empty. */
typedef struct history_series {
    int64_t id;
    const char *model;
    const char *name;
    const char *note; /* given when its baseline was accepted, or NULL */
    bool warm;
    bool on_host;
    const char *gap; /* why a run later than its last point could not time it, or NULL */
    int64_t gap_place;
    bool accepted;
    history_presence presence;
    history_point *points;
    size_t count;
    size_t baseline; /* the points before this one are no longer compared with */
} history_series;

typedef struct history {
    history_series *series;
    size_t count;
    size_t unfiltered; /* how many series the file holds */
    json_t *texts;
} history;

/* Reads the cases that match any of the globs, or all if there are none. Free the history even if
 * this fails. */
bool history_load(history *past, const char *path, const char *const *globs, size_t glob_count,
                  problem *why);
void history_free(history *past);

/* Whether this point ran under another driver than the one before it. */
bool history_driver_changed(const history_series *series, size_t point);

typedef struct history_addition {
    const snapshot *run;
    const char *label; /* NULL for the start of the run's id */
    const char *model; /* NULL for the name of each case's device, or of the machine */
    size_t added;      /* set to the cases stored: 0 if the run was there already */
    char *stored_as;   /* then set to its label and models, for the caller to free */
    text remarks;      /* lines for the user, for the caller to free */
} history_addition;

/* Adds all the runs or none, and makes the file if need be. Waits for other writers. */
bool history_add(const char *path, history_addition *runs, size_t count, problem *why);

/* Stores the `baseline` of each of these series, with the note. */
bool history_save_baselines(const char *path, const history_series *series, size_t count,
                            const char *note, problem *why);

#endif
