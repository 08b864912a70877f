/* Runs one atomics case. */
#ifndef SUITES_FAMILIES_ATOMICS_CHECK_H
#define SUITES_FAMILIES_ATOMICS_CHECK_H

#include "suites/case.h"
#include "suites/trial.h"

void atomics_check(const test_case *subject, trial *run);

#endif
