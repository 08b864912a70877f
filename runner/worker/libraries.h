/* What code a worker has loaded, so that a run is not resumed with other code. */
#ifndef RUNNER_WORKER_LIBRARIES_H
#define RUNNER_WORKER_LIBRARIES_H

#include <stdint.h>

/* Of the program, its shared libraries and an adapter's Python modules, in whatever order they
 * were loaded. */
uint64_t libraries_digest(void);

#endif
