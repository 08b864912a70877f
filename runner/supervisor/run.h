/* A whole run: plan, workers, results and reports. */
#ifndef RUNNER_SUPERVISOR_RUN_H
#define RUNNER_SUPERVISOR_RUN_H

#include "runner/supervisor/settings.h"

outcome run_cases(const run_settings *settings, problem *why);

#endif
