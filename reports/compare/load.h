/* Snapshots from files. Free the snapshot even if loading fails. */
#ifndef REPORTS_COMPARE_LOAD_H
#define REPORTS_COMPARE_LOAD_H

#include "reports/compare/snapshot.h"

/* `place` is a result folder, a record or a Google Benchmark JSON file. An incomplete record is
 * refused. */
bool snapshot_load(snapshot *run, const char *place, problem *why);

/* One device's part of a record, under names that leave the device out, so that it can be compared
 * with a device of another index. */
bool snapshot_load_device(snapshot *run, const char *place, int device, problem *why);

#endif
