/* Calls the target on a plan's data and judges every output. */
#ifndef SUITES_ENGINES_FOLD_SURVEY_H
#define SUITES_ENGINES_FOLD_SURVEY_H

#include "suites/engines/fold/plan.h"

/* Begins the call, declares its tensors and sets `axes` and `keepdims`. */
void survey_declare(plan *check, trial *run, const test_case *subject);

/* Follows a promise about the output's dtype. */
void survey_retype(plan *check, const dtype *type);

/* Allocates the tensors; false also if the case has too many elements to walk. */
bool survey_allocate(const plan *check);

bool survey_fill(const plan *check, const source *data);
bool survey_call(const plan *check);

/* Calls, judges and, if the target promised determinism, calls `repeats` times more. The input
 * must hold the plan's data. `open_reason` explains the skip if no output is specified. */
void survey_outputs(const plan *check, int repeats, const char *open_reason);

#endif
