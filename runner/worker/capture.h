/* Records a call in place of running it, which shows for certain whether all its work is joined to
 * the stream. The traps of an ordinary call cannot: if a call forks two streams and joins one, they
 * hold both up alike.
 *
 * The target believes that the work was done, so its process must give no verdict afterwards. */
#ifndef RUNNER_WORKER_CAPTURE_H
#define RUNNER_WORKER_CAPTURE_H

#include "runner/worker/trial.h"

/* After a case. Names the calls that are like its last one, as a new string; NULL if a capture of
 * that call could show nothing. */
json_t *capture_class(worker_trial *live);

/* Always false, which ends the case. It has then failed, or `captured` says whether it held. */
bool capture_call(worker_trial *live);

#endif
