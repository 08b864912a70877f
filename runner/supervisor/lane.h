/* The share of a run that one thread drives: all the seats on one device. */
#ifndef RUNNER_SUPERVISOR_LANE_H
#define RUNNER_SUPERVISOR_LANE_H

#include "runner/supervisor/journal.h"
#include "runner/supervisor/plan.h"

typedef struct lane {
    size_t number;
    const run_settings *settings;
    const roster *team;
    const plan *work;
    const json_t *known;
    journal *log;
    double shrinking_spent; /* seconds */
} lane;

/* One case on one seat. */
typedef struct job {
    const seat *on;
    size_t case_index;
    json_t *result; /* owned; starts as its key alone */
} job;

/* lane_check.c: each seat runs all its cases in turn. */
void lane_check(lane *self);

/* lane_time.c: in each round, fresh workers take turns at each case. */
void lane_time(lane *self);

/* lane_soak.c: each seat fills its device and repeats its cases, and adds a result "LABEL/memory".
 */
void lane_soak(lane *self);

/* job.c. Whether this lane is to run the case on that seat; if so, it starts the job. */
bool job_start(const lane *self, job *task, size_t seat_index, size_t case_index);

const test_case *job_case(const lane *self, const job *task);
double job_timeout(const lane *self, const job *task);

/* Completes the result with the known findings, a replay command and a shrunk row, and hands it to
 * the journal. False if the run must stop. */
bool job_finish(lane *self, job *task);

#endif
