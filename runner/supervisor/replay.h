/* Makes a bug report of a failure: a command that brings it back, the promise under which it goes
 * away, and a smaller row. All of that is tried in a spare worker, so it changes no other result,
 * and within a budget of time, so a run with thousands of failures still ends. */
#ifndef RUNNER_SUPERVISOR_REPLAY_H
#define RUNNER_SUPERVISOR_REPLAY_H

#include "runner/supervisor/job.h"

/* One for each thread. It borrows the scheduler. */
typedef struct replayer replayer;

replayer *replayer_create(const scheduler *run);
void replayer_destroy(replayer *self);

/* Tells it that the job's worker has just run the case, since a later failure may depend on that.
 */
void replayer_note(replayer *self, const case_job *job, double seconds);

/* Completes the result of a failed job. A known failure gets only its command, untried. */
void replayer_explain(replayer *self, case_job *job);

/* Whether the job's target has had as many failures as --max-failures allows. */
bool replayer_has_seen_enough(const replayer *self, const case_job *job);

#endif
