/* A run, cut down to what comparing needs, whichever kind of file it came from. */
#ifndef REPORTS_GATES_COMPARE_SNAPSHOT_H
#define REPORTS_GATES_COMPARE_SNAPSHOT_H

#include "reports/record/timings.h"

typedef struct snapshot_case {
    const char *name;
    const char *kinds;  /* of its findings, space-separated; or NULL */
    case_result result; /* only its key, verdict, digest, replay, traits and single metrics */
    timings timed;
    const json_t *device; /* with `name` and `driver`, as in a record; the snapshot owns it */
} snapshot_case;

typedef struct snapshot {
    char *title;      /* for messages: the path, or a target's label */
    json_t *header;   /* a record's, or as much of one as a foreign file gives */
    json_t *facts;    /* texts by name, which describe the environment; or NULL */
    json_t *troubles; /* these two are from the footer, or NULL */
    json_t *regressions;
    bool complete; /* this and `ended` are of the whole record */
    outcome ended;
    const json_t *device; /* of a snapshot of one device; the GPU if there is one */
    snapshot_case *cases;
    size_t count;
    json_t *positions; /* by name */
} snapshot;

/* Keeps a reference to the header. */
void snapshot_start(snapshot *run, const char *title, const json_t *header);
void snapshot_add_result(snapshot *run, const char *name, const case_result *result);

/* Adds a passing case with nothing else known. The pointer holds until the next is added. */
snapshot_case *snapshot_add(snapshot *run, const char *name);

/* NULL if there is none. */
snapshot_case *snapshot_find(const snapshot *run, const char *name);

void snapshot_free(snapshot *run);

#endif
