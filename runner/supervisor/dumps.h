/* For --dump: where each failure's tensors go, and a second try at those that its worker could not
 * save. */
#ifndef RUNNER_SUPERVISOR_DUMPS_H
#define RUNNER_SUPERVISOR_DUMPS_H

#include "runner/supervisor/job.h"

/* job_run_case on the job's own link, which saves the tensors if the case fails there. */
case_result dumps_run_case(const scheduler *self, const case_job *job);

/* If the job's failure left no tensors, as a crash does, has `spare` make the inputs again. */
void dumps_make_up(const scheduler *self, case_job *job, worker_link *spare);

#endif
