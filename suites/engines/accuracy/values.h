/* The table keys `values` and `expect` of an element-wise function: the operands of one point after
 * another. */
#ifndef SUITES_ENGINES_ACCURACY_VALUES_H
#define SUITES_ENGINES_ACCURACY_VALUES_H

#include "reference/function.h"
#include "suites/case.h"

/* Respells both keys, and holds `expect` against the reference. */
bool point_values_settle(test_case *subject, const math_function *function, problem *why);

int64_t point_values_count(const test_case *subject, const math_function *function);

/* Copies out the point_values_count points of a settled case. */
void point_values_load(const test_case *subject, const math_function *function, point *points);

#endif
