/* A job is one case on one target and device, from its first result to its line in the record. */
#ifndef RUNNER_SUPERVISOR_JOB_H
#define RUNNER_SUPERVISOR_JOB_H

#include "runner/supervisor/journal.h"
#include "runner/tables/known.h"

/* What one thread needs to run its jobs, which are all those of one device. */
typedef struct scheduler {
    size_t thread;
    const run_settings *settings;
    const target_set *chosen;
    const plan *work;
    const known_set *known;
    journal *log;
    struct replayer *replays;
} scheduler;

typedef struct case_job {
    const target_instance *on;
    size_t case_index;
    const test_case *subject;
    uint64_t repeats;   /* the results that it has had */
    case_result result; /* has an id from job_start until it is recorded */
} case_job;

/* Whether this thread is to run the case on that instance; if so, it starts the job. */
bool job_start(const scheduler *self, case_job *job, size_t instance_index, size_t case_index);

/* Takes over a further result of the job's case. One that is no pass replaces what came before, and
 * a pass adds its timing. Another digest is a failure where the bits had to repeat: by a promise,
 * by the family's demand or in a soak. Elsewhere a note takes the digest's place. */
void job_add_result(const scheduler *self, case_job *job, case_result later);

/* Checks a case of the plan on any link, and under `bench` times it. */
case_result job_run_case(const scheduler *self, worker_link *link, size_t case_index);

/* Whether the family wants the case to give the same bits in a fresh process. */
bool job_needs_fresh_process(const case_job *job);

#endif
