#include "suites/engines/accuracy/cases.h"

#include "suites/engines/accuracy/check.h"
#include "suites/engines/accuracy/values.h"

static const math_function *function_of(const point_family *kin, const test_case *subject) {
    problem ignored;
    return kin->find(subject->op, &ignored);
}

/* The number of distinct points. */
static int64_t point_count(const point_family *kin, const test_case *subject) {
    const math_function *function = function_of(kin, subject);
    int64_t fixed = case_has(subject, "values")
                        ? point_values_count(subject, function)
                        : kin->grid_size(case_text(subject, "region"), function);
    int64_t count = fixed > 0 ? fixed : case_count(subject, "samples");
    int64_t size = case_has(subject, "size") ? case_count(subject, "size") : count;
    return size > 0 && size < count ? size : count;
}

bool key_within(const test_case *subject, const char *key, double least, double most,
                problem *why) {
    double value = case_real(subject, key);
    return !case_has(subject, key) || (value >= least && value <= most) ||
           problem_with_key(why, key, "%s is %s; give a number from %.15g to %.15g", key,
                            case_text(subject, key), least, most);
}

bool keys_apart(const test_case *subject, const char *key, const char *other, problem *why) {
    return !case_has(subject, key) || !case_has(subject, other) ||
           problem_with_key(why, key, "%s has no meaning beside %s; remove one of them", key,
                            other);
}

bool point_case_settle(const point_family *kin, test_case *subject, problem *why) {
    const math_function *function = kin->find(subject->op, why);
    if (function == NULL || !keys_apart(subject, "region", "values", why) ||
        !keys_apart(subject, "samples", "values", why) ||
        !key_within(subject, "samples", 1, 0x1p24, why) ||
        !key_within(subject, "size", 0, 0x1p40, why) ||
        !key_within(subject, "offset", 0, 255, why) || !key_within(subject, "ulp", 0, 1e15, why) ||
        !point_values_settle(subject, function, why)) {
        return false;
    }
    if (case_has(subject, "values")) {
        double count = (double)point_values_count(subject, function);
        return key_within(subject, "size", count, 0x1p40, why);
    }
    if (!case_has(subject, "region")) {
        case_set(subject, "region", "ordinary");
    }
    if (kin->grid_size(case_text(subject, "region"), function) > 0) {
        case_unset(subject, "samples");
    }
    return true;
}

double point_case_cost(const point_family *kin, const test_case *subject) {
    return 1e-3 + 1e-5 * (double)point_count(kin, subject) + 1e-7 * case_real(subject, "size");
}

point_rule point_case_rule(const point_family *kin, const test_case *subject) {
    point_rule rule = point_rule_default(function_of(kin, subject), subject->type);
    rule.ignores_zero_signs = !case_flag(subject, "zero_signs");
    if (rule.function->accuracy != ACCURACY_EXACT) {
        rule.limit = case_real(subject, "ulp");
    }
    return rule;
}

static void make_points(const point_family *kin, const test_case *subject, uint64_t seed,
                        point *points, int64_t count) {
    const math_function *function = function_of(kin, subject);
    if (case_has(subject, "values")) {
        point_values_load(subject, function, points);
        return;
    }
    const char *region = case_text(subject, "region");
#pragma omp parallel for if (count > 1024)
    for (int64_t i = 0; i < count; i++) {
        points[i] = kin->region_point(region, function, subject->type, seed, i);
    }
}

void point_case_check(const point_family *kin, const test_case *subject, point_rule rule,
                      trial *run) {
    int64_t count = point_count(kin, subject);
    point_call call = {.run = run,
                       .family = kin->name,
                       .function = rule.function,
                       .type = subject->type,
                       .size = case_has(subject, "size") ? case_count(subject, "size") : count,
                       .misalignment = case_count(subject, "offset")};
    point *points = point_call_open(&call) ? run->scratch(run, count, sizeof *points) : NULL;
    if (points != NULL) {
        point_rule_follow_promises(&rule, run);
        make_points(kin, subject, run->seed, points, count);
        check_points(&call, &rule, points, count);
    }
}
