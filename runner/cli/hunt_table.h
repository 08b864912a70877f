/* What `hunt` prints: a table for `assay run`, and its verdict in comments. */
#ifndef RUNNER_CLI_HUNT_TABLE_H
#define RUNNER_CLI_HUNT_TABLE_H

#include "runner/cli/function_request.h"
#include "suites/engines/hunt/state.h"

/* `culprit` is an input at which the target gave no result, or NULL. */
void hunt_print_table(const function_request *asked, const hunt_state *state, const point *culprit);

/* `ending` is OUTCOME_HELD if the hunt got as far as it was asked to, and OUTCOME_FINDINGS if the
 * target failed to answer. */
void hunt_print_summary(const function_request *asked, const hunt_state *state, outcome ending);

#endif
