/* The options that `run`, `list` and `bench` share. They set a run_settings. */
#ifndef RUNNER_CLI_RUN_OPTIONS_H
#define RUNNER_CLI_RUN_OPTIONS_H

#include "runner/cli/command.h"
#include "runner/supervisor/settings.h"

/* Which cases there are, and how they are run and reported. */
extern const option selection_options[];
extern const option running_options[];
extern const option debugging_options[];

#endif
