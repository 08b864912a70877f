/* The first line of a run's record. */
#ifndef RUNNER_SUPERVISOR_HEADER_H
#define RUNNER_SUPERVISOR_HEADER_H

#include "runner/supervisor/plan.h"

/* A new object, for an opened set. */
json_t *header_make(const run_settings *settings, const target_set *chosen, const plan *work);

#endif
