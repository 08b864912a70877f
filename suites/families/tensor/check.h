#ifndef SUITES_FAMILIES_TENSOR_CHECK_H
#define SUITES_FAMILIES_TENSOR_CHECK_H

#include "suites/case.h"

/* `check` and `cost` of suites/family.h. */
void tensor_check(const test_case *subject, trial *run);
double tensor_cost(const test_case *subject);

#endif
