/* Times the call that a passed check left in the trial. */
#ifndef RUNNER_WORKER_TIMING_H
#define RUNNER_WORKER_TIMING_H

#include "runner/worker/ceiling.h"
#include "runner/worker/trial.h"

/* Gives the verdict a timing with one round, or the cause why there is none. */
void timing_measure(worker_trial *live, ceiling *scale, bool warm_cache);

#endif
