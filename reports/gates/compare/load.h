/* Snapshots from files. Free the snapshot even if loading fails. */
#ifndef REPORTS_GATES_COMPARE_LOAD_H
#define REPORTS_GATES_COMPARE_LOAD_H

#include "reports/gates/compare/snapshot.h"

/* `place` is a result folder, a record or another tool's JSON file. An incomplete record is
 * refused. */
bool snapshot_load(snapshot *run, const char *place, problem *why);

/* A record with a snapshot for each device, under names that leave the device out, so that any two
 * can be compared. Start from {0}. */
typedef struct device_runs {
    snapshot *runs;
    size_t count;
} device_runs;

/* Takes an incomplete record too. */
bool device_runs_load(device_runs *loaded, const char *place, problem *why);
void device_runs_free(device_runs *loaded);

#endif
