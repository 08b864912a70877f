/* Times the call that a passed check left in the trial. */
#ifndef RUNNER_WORKER_TIMING_H
#define RUNNER_WORKER_TIMING_H

#include "runner/worker/ceiling.h"
#include "runner/worker/trial.h"

/* A new `timing` object of the record, with one round; or NULL, with the cause in the verdict. */
json_t *timing_measure(worker_trial *live, ceiling *scale, bool warm_cache);

#endif
