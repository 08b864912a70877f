/* The record of a run in progress: made anew, or continued. */
#ifndef RUNNER_SUPERVISOR_RECORD_FILE_H
#define RUNNER_SUPERVISOR_RECORD_FILE_H

#include "runner/supervisor/settings.h"

#include <jansson.h>
#include <stdio.h>

/* Whether there is a record at `path` that writing would destroy. */
bool record_file_exists(const char *path);

/* Opens `path` to append results to, locked against other runs. When resuming, a record of the same
 * run gives `header` its members and `earlier`, an array, its results. */
FILE *record_file_open(const char *path, const run_settings *settings, json_t *header,
                       json_t *earlier, problem *why);

#endif
