/* Cases of element-wise functions, with the keys region, samples, values, expect, size, offset, ulp
 * and zero_signs. */
#ifndef SUITES_ENGINES_ACCURACY_CASES_H
#define SUITES_ENGINES_ACCURACY_CASES_H

#include "suites/engines/accuracy/judge.h"
#include "suites/engines/accuracy/point_family.h"

bool point_case_settle(const point_family *kin, test_case *subject, problem *why);
double point_case_cost(const point_family *kin, const test_case *subject);

/* The row's rule, before any promise. */
point_rule point_case_rule(const point_family *kin, const test_case *subject);

void point_case_check(const point_family *kin, const test_case *subject, point_rule rule,
                      trial *run);

/* Each is true if `key` is not set. */
bool key_within(const test_case *subject, const char *key, double least, double most, problem *why);
bool keys_apart(const test_case *subject, const char *key, const char *other, problem *why);

#endif
