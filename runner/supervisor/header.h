/* The first line of a run's record. */
#ifndef RUNNER_SUPERVISOR_HEADER_H
#define RUNNER_SUPERVISOR_HEADER_H

#include "runner/supervisor/plan.h"

/* A new object, for an opened roster. */
json_t *header_make(const run_settings *settings, const roster *team, const plan *work);

#endif
