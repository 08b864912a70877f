/* Saves the tensors of a call as files. docs/debugging.md describes the folder. */
#ifndef RUNNER_WORKER_DUMP_H
#define RUNNER_WORKER_DUMP_H

#include "runner/worker/trial.h"

/* If the request wants it, and the case has just failed. A note in the verdict says what came of
 * it.
 */
void dump_after_failure(worker_trial *live);

/* If the request wants it, for a call that is expected to leave nothing to save. False if the
 * request does not want the call made. */
bool dump_before_call(worker_trial *live);

#endif
