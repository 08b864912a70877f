/* Cases of element-wise functions, with the keys region, samples, values, expect, ulp and
 * zero_signs, and those of an arrangement. */
#ifndef SUITES_ENGINES_ACCURACY_CASES_H
#define SUITES_ENGINES_ACCURACY_CASES_H

#include "suites/engines/accuracy/arrangement.h"
#include "suites/engines/accuracy/judge.h"
#include "suites/engines/accuracy/points.h"
#include "suites/judge.h"

// clang-format off
#define POINT_KEYS \
    {"samples", KEY_COUNT, "1024", NULL, "how many points to draw; a grid has its own number"}, \
    {"values", KEY_DATA, NULL, NULL, "the points themselves; in pairs for two inputs"}, \
    {"expect", KEY_EXPECT, NULL, NULL, "the correctly rounded results for values"}, \
    JUDGE_ONCE_KEY, \
    ARRANGEMENT_KEYS
// clang-format on

settlement point_case_settle(const point_family *kin, test_case *subject, problem *why);
double point_case_cost(const point_family *kin, const test_case *subject);

/* The row's rule, before any promise. */
point_rule point_case_rule(const point_family *kin, const test_case *subject);

void point_case_check(const point_family *kin, const test_case *subject, point_rule rule,
                      trial *run);

/* Each is true if `key` is not set. */
bool key_within(const test_case *subject, const char *key, double least, double most, problem *why);
bool keys_apart(const test_case *subject, const char *key, const char *other, problem *why);

int64_t point_values_count(const test_case *subject, const math_function *function);

/* Copies out the point_values_count points of a settled case. */
void point_values_load(const test_case *subject, const math_function *function, point *points);

#endif
