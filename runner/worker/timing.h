/* Times the call that a passed check left on the stage. */
#ifndef RUNNER_WORKER_TIMING_H
#define RUNNER_WORKER_TIMING_H

#include "runner/worker/stage.h"
#include "runner/worker/yardstick.h"

/* A new `timing` object of the record, with one round; or NULL, with the cause in the verdict. */
json_t *timing_measure(stage *staged, yardstick *scale, bool warm_cache);

#endif
