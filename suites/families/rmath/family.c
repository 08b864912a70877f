/* Real functions, measured against the exact value in ULPs. */
#include "suites/families/rmath/points.h"

#include "reference/real_functions.h"
#include "suites/engines/accuracy/cases.h"
#include "suites/engines/hunt/hunt.h"

static const table_key keys[] = {
    {"region", KEY_WORD, NULL, REAL_REGION_NAMES " exhaustive",
     "where the points lie; ordinary if there are no values"},
    POINT_KEYS,
    {"ulp", KEY_REAL, "10", NULL, "the largest error allowed"},
    {"zero_signs", KEY_FLAG, "true", NULL, "whether the sign of a zero result is checked"},
    {0},
};

static const promise_key promises[] = {
    {"ulp", KEY_REAL, NULL},
    {"in_place", KEY_WORD, "asked always"},
    {"ulp_from_rounded", KEY_REAL, NULL},
    {0},
};

static bool is_exhaustive(const test_case *subject) {
    return case_is(subject, "region", "exhaustive");
}

static settlement settle_exhaustive(test_case *subject, problem *why) {
    static const char *const arranging[] = {"size",   "offset",   "shape",
                                            "layout", "in_place", "once"};
    for (size_t i = 0; i < COUNT_OF(arranging); i++) {
        if (!keys_apart(subject, arranging[i], "region", why)) {
            return CASE_BAD;
        }
    }
    if (hunt_input_count(real_function_find(subject->op, why), subject->type) == 0) {
        problem_with_key(why, "region",
                         "%s in %s has too many inputs to try them all; use `assay hunt`, or "
                         "another region",
                         subject->op, subject->type->name);
        return CASE_UNDEFINED;
    }
    case_unset(subject, "samples");
    return CASE_SETTLED;
}

static settlement settle(test_case *subject, problem *why) {
    if (subject->type->kind != KIND_FLOAT || dtype_is_fp8(subject->type)) {
        problem_with_key(
            why, "dtype",
            "rmath needs a float dtype of 16 bits or more, not %s; write f16, bf16, f32 or f64",
            subject->type->name);
        return CASE_BAD;
    }
    settlement settled = point_case_settle(&rmath_points, subject, why);
    return settled != CASE_BAD && is_exhaustive(subject) ? settle_exhaustive(subject, why)
                                                         : settled;
}

static double cost(const test_case *subject) {
    if (is_exhaustive(subject)) {
        return subject->type->size > 2 ? 60 : 0.05;
    }
    return point_case_cost(&rmath_points, subject);
}

static void check(const test_case *subject, trial *run) {
    point_rule rule = point_case_rule(&rmath_points, subject);
    if (is_exhaustive(subject)) {
        hunt_check_all(&rmath_points, rule, run);
    } else {
        point_case_check(&rmath_points, subject, rule, run);
    }
}

static json_t *answer(const json_t *question, trial *run) {
    return hunt_or_evaluate(&rmath_points, question, run);
}

const family family_rmath = {
    .name = "rmath",
    .summary = "real functions against the exact value",
    .operations = REAL_FUNCTION_NAMES,
    .keys = keys,
    .promises = promises,
    .settle = settle,
    .cost = cost,
    .check = check,
    .answer = answer,
};
