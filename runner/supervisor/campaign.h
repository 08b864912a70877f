/* A whole run: plan, workers, results and reports. */
#ifndef RUNNER_SUPERVISOR_CAMPAIGN_H
#define RUNNER_SUPERVISOR_CAMPAIGN_H

#include "runner/supervisor/settings.h"

outcome campaign_run(const run_settings *settings, problem *why);

#endif
