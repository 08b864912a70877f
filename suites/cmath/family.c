/* Complex functions, measured against the exact value in ULPs. */
#include "suites/family.h"

#include "reference/complex/functions.h"
#include "suites/accuracy/check.h"
#include "suites/accuracy/question.h"
#include "suites/accuracy/values.h"
#include "suites/cmath/numba.h"
#include "suites/cmath/regions.h"

#include <math.h>

static const table_key keys[] = {
    {"region", KEY_WORD, NULL, COMPLEX_REGION_NAMES,
     "where the points lie; ordinary if there are no values"},
    {"samples", KEY_COUNT, "1024", NULL, "how many points to draw; a grid has its own number"},
    {"values", KEY_DATA, NULL, NULL, "the points themselves; in pairs for two inputs"},
    {"expect", KEY_EXPECT, NULL, NULL, "the correctly rounded results for values"},
    {"size", KEY_COUNT, NULL, NULL, "the length of the tensors, through which the points repeat"},
    {"offset", KEY_COUNT, "0", NULL, "elements from a 256-byte boundary to each tensor"},
    {"measure", KEY_WORD, NULL, "component norm",
     "each part's own ULP, or the larger part's; norm for mul, div, pow and log_base"},
    {"ulp", KEY_REAL, "10", NULL, "the largest error allowed"},
    {"numba_ulps", KEY_COUNT, NULL, NULL, "judge by Numba's rule, with this as its ulps"},
    {"zero_signs", KEY_FLAG, "true", NULL, "whether the sign of a zero result is checked"},
    {0},
};

static const promise_key promises[] = {
    {"ulp", KEY_REAL, NULL},
    {"range", KEY_WORD, "textbook full"},
    {0},
};

static const math_function *function_of(const test_case *subject) {
    problem ignored;
    return complex_function_find(subject->op, &ignored);
}

static const complex_region *region_of(const test_case *subject) {
    return complex_region_find(case_text(subject, "region"));
}

/* The number of distinct points. */
static int64_t point_count(const test_case *subject) {
    int64_t fixed = case_has(subject, "values")
                        ? point_values_count(subject, function_of(subject))
                        : complex_region_size(region_of(subject), function_of(subject));
    int64_t count = fixed > 0 ? fixed : case_count(subject, "samples");
    int64_t size = case_has(subject, "size") ? case_count(subject, "size") : count;
    return size > 0 && size < count ? size : count;
}

static bool within(const test_case *subject, const char *key, double least, double most,
                   problem *why) {
    double value = case_real(subject, key);
    return !case_has(subject, key) || (value >= least && value <= most) ||
           problem_with_key(why, key, "%s is %s; give a number from %.15g to %.15g", key,
                            case_text(subject, key), least, most);
}

static bool apart(const test_case *subject, const char *key, const char *other, problem *why) {
    return !case_has(subject, key) || !case_has(subject, other) ||
           problem_with_key(why, key, "%s has no meaning beside %s; remove one of them", key,
                            other);
}

static bool settle_points(test_case *subject, const math_function *function, problem *why) {
    if (!apart(subject, "region", "values", why) || !apart(subject, "samples", "values", why) ||
        !within(subject, "samples", 1, 0x1p24, why) || !within(subject, "size", 0, 0x1p40, why) ||
        !within(subject, "offset", 0, 255, why) || !point_values_settle(subject, function, why)) {
        return false;
    }
    if (case_has(subject, "values")) {
        double count = (double)point_values_count(subject, function);
        return within(subject, "size", count, 0x1p40, why);
    }
    if (!case_has(subject, "region")) {
        case_set(subject, "region", "ordinary");
    }
    if (complex_region_size(region_of(subject), function) > 0) {
        case_unset(subject, "samples");
    }
    return true;
}

/* An id names the measure unless it is `component` on a function that has no other by default. */
static bool settle_rule(test_case *subject, const math_function *function, problem *why) {
    if (!within(subject, "ulp", 0, 1e15, why) || !within(subject, "numba_ulps", 0, 53, why) ||
        !apart(subject, "ulp", "numba_ulps", why) ||
        !apart(subject, "measure", "numba_ulps", why)) {
        return false;
    }
    if (function->accuracy != ACCURACY_NORM && case_is(subject, "measure", "component")) {
        case_unset(subject, "measure");
    } else if (function->accuracy == ACCURACY_NORM && !case_has(subject, "measure") &&
               !case_has(subject, "numba_ulps")) {
        case_set(subject, "measure", "norm");
    }
    return true;
}

static settlement settle(test_case *subject, problem *why) {
    const math_function *function = complex_function_find(subject->op, why);
    if (function == NULL) {
        return CASE_BAD;
    }
    if (subject->type->kind != KIND_COMPLEX) {
        problem_with_key(why, "dtype", "cmath needs a complex dtype, not %s; write c64 or c128",
                         subject->type->name);
        return CASE_BAD;
    }
    bool settled = settle_points(subject, function, why) && settle_rule(subject, function, why);
    return settled ? CASE_SETTLED : CASE_BAD;
}

static double cost(const test_case *subject) {
    return 1e-3 + 1e-5 * (double)point_count(subject) + 1e-7 * case_real(subject, "size");
}

static point_rule rule_of(const test_case *subject, const trial *run) {
    point_rule rule = point_rule_default(function_of(subject), subject->type);
    rule.ignores_zero_signs = !case_flag(subject, "zero_signs");
    if (case_has(subject, "numba_ulps")) {
        rule.judge = judge_as_numba;
        rule.limit = case_real(subject, "numba_ulps");
        rule.limit_unit = "of Numba's ulps";
        return rule;
    }
    rule.normwise = case_is(subject, "measure", "norm");
    if (rule.function->accuracy != ACCURACY_EXACT) {
        rule.limit = case_real(subject, "ulp");
    }
    point_rule_follow_promises(&rule, run);
    return rule;
}

static void make_points(const test_case *subject, uint64_t seed, point *points, int64_t count) {
    const math_function *function = function_of(subject);
    if (case_has(subject, "values")) {
        point_values_load(subject, function, points);
        return;
    }
    const complex_region *region = region_of(subject);
#pragma omp parallel for if (count > 4096)
    for (int64_t i = 0; i < count; i++) {
        points[i] = complex_region_point(region, function, subject->type, seed, i);
    }
}

static void check(const test_case *subject, trial *run) {
    int64_t count = point_count(subject);
    point_call call = {.run = run,
                       .family = subject->family->name,
                       .function = function_of(subject),
                       .type = subject->type,
                       .size = case_has(subject, "size") ? case_count(subject, "size") : count,
                       .misalignment = case_count(subject, "offset")};
    point *points = point_call_open(&call) ? run->scratch(run, count, sizeof *points) : NULL;
    if (points != NULL) {
        point_rule rule = rule_of(subject, run);
        make_points(subject, run->seed, points, count);
        check_points(&call, &rule, points, count);
    }
}

static json_t *answer(const json_t *question, trial *run) {
    return points_answer(question, run, "cmath", complex_function_find);
}

const family family_cmath = {
    .name = "cmath",
    .summary = "complex functions, each part against the exact value",
    .operations = COMPLEX_FUNCTION_NAMES,
    .keys = keys,
    .promises = promises,
    .settle = settle,
    .cost = cost,
    .check = check,
    .answer = answer,
};
