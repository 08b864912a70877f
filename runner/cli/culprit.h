/* Finds the input at which a target crashed, hung or broke a guard. */
#ifndef RUNNER_CLI_CULPRIT_H
#define RUNNER_CLI_CULPRIT_H

#include "runner/cli/function_request.h"

/* A new question about `count` of some points, from `first`. */
typedef json_t *range_question(const void *context, int64_t first, int64_t count);

/* A copy of a request that has failed, for bringing that failure about again: after a hang it waits
 * only a few seconds. Do not close it. */
function_request culprit_probe(const function_request *failed);

/* The index of the first of `count` points that alone makes the target fail in the same way, while
 * some other does not; or -1. */
int64_t culprit_find(const function_request *failed, range_question *about, const void *context,
                     int64_t count, uint64_t seed);

/* Adds the input to `why`. */
void culprit_blame(const function_request *failed, const point *culprit, problem *why);

#endif
