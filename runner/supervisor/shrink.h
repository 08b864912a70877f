/* Cuts a failing case down to a small one that fails in the same way. */
#ifndef RUNNER_SUPERVISOR_SHRINK_H
#define RUNNER_SUPERVISOR_SHRINK_H

#include "runner/supervisor/link.h"

/* The smallest variant that was found in about `seconds`, as a table row for the caller to free;
 * NULL if there was none that also fails in a fresh process. `failure` is the case's result. */
char *shrink_failure(worker_link *link, const test_case *subject, const case_result *failure,
                     uint64_t seed, double seconds);

#endif
