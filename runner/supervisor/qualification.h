/* `assay qualify`: several runs, one after another, that become one record. */
#ifndef RUNNER_SUPERVISOR_QUALIFICATION_H
#define RUNNER_SUPERVISOR_QUALIFICATION_H

#include "runner/supervisor/settings.h"

#define QUALIFY_LEVELS "quick standard long"

/* Leaves a complete record in `settings->out`, whatever its results are, or fails. It chooses the
 * suites and the tier itself, and the targets if none are named. The stages print to standard
 * error. `soak_seconds` is for the level `long`. */
bool qualification_run(const run_settings *settings, const char *level, double soak_seconds,
                       problem *why);

#endif
