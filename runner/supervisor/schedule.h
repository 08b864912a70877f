/* The order in which a run's jobs go, with a thread for each device. */
#ifndef RUNNER_SUPERVISOR_SCHEDULE_H
#define RUNNER_SUPERVISOR_SCHEDULE_H

#include "runner/supervisor/job.h"

/* Runs them all. Each thread gets a copy of `shared`. */
void schedule_run(const scheduler *shared);

#endif
