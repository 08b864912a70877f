/* Spells the command that runs a failed case again, from any folder. */
#ifndef RUNNER_SUPERVISOR_REPLAY_COMMAND_H
#define RUNNER_SUPERVISOR_REPLAY_COMMAND_H

#include "runner/supervisor/job.h"

/* The most earlier cases that a command names. With more, it repeats the whole run. */
enum { REPLAY_MOST_NAMED = 32 };

/* Cases of the plan, by index, in the order in which they ran. */
typedef struct case_sequence {
    size_t *indices;
    size_t count;
} case_sequence;

/* Runs the `earlier` cases and then the job's. For the caller to free. */
char *replay_command(const scheduler *self, const case_job *job, case_sequence earlier);

#endif
