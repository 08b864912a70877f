/* Runs a settled case of `cast`. */
#ifndef SUITES_FAMILIES_CAST_CHECK_H
#define SUITES_FAMILIES_CAST_CHECK_H

#include "suites/case.h"
#include "suites/families/cast/inputs.h"
#include "suites/trial.h"

double cast_cost(const test_case *subject);
void cast_check(const test_case *subject, trial *run);

#endif
