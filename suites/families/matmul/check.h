/* Checks one product. */
#ifndef SUITES_FAMILIES_MATMUL_CHECK_H
#define SUITES_FAMILIES_MATMUL_CHECK_H

#include "suites/case.h"
#include "suites/trial.h"

/* The kinds of failure in which only values are wrong, so that the target can go on. */
#define PRODUCT_VALUE_KINDS "wrong-value dropped-tail narrow-arithmetic off-model"

void product_check(const test_case *subject, trial *run);

#endif
