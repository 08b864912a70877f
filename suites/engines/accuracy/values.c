#include "suites/engines/accuracy/values.h"

#include "core/memory.h"
#include "suites/engines/accuracy/judge.h"
#include "suites/engines/accuracy/operands.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static void load(const test_case *subject, const char *key, operand_list list, point *points) {
    const dtype *type = operand_dtype(list, subject->type);
    int64_t count = case_element_count(subject, key);
    char *elements = memory_array((size_t)count, type->size);
    case_elements(subject, key, type, elements);
    for (int64_t i = 0; i < count; i++) {
        if (i % list.count == 0) {
            points[i / list.count] = (point){0};
        }
        operand_load(type, elements + (size_t)i * type->size, (int)(i % list.count),
                     &points[i / list.count]);
    }
    free(elements);
}

int64_t point_values_count(const test_case *subject, const math_function *function) {
    return case_element_count(subject, "values") / function->inputs.count;
}

void point_values_load(const test_case *subject, const math_function *function, point *points) {
    load(subject, "values", function->inputs, points);
}

static bool is_rounded_part(const truth *want, int part, double expected) {
    double rounded = want->part[part].rounded;
    if (isnan(expected)) {
        return isnan(rounded) || want->may_be_nan[part];
    }
    return fabs(expected) == fabs(rounded) &&
           (want->sign_is_free[part] || !signbit(expected) == !signbit(rounded));
}

static bool confirm(const math_function *function, const dtype *type, const point *at,
                    const point *expected, problem *why) {
    truth want = function_truth(function, type, at);
    if (is_rounded_part(&want, 0, expected->part[0]) &&
        is_rounded_part(&want, 1, expected->part[1])) {
        return true;
    }
    point rounded = truth_rounded(&want);
    char *input = operands_format(function->inputs, type, at);
    char *right = operands_format(function->results, type, &rounded);
    char *wrong = operands_format(function->results, type, expected);
    problem_with_key(
        why, "expect",
        "expect has %s, but %s(%s) correctly rounded to %s is %s; write that, or leave "
        "expect out",
        wrong, function->name, input, type->name, right);
    free(input);
    free(right);
    free(wrong);
    return false;
}

static bool settle_expect(test_case *subject, const math_function *function, problem *why) {
    operand_list results = function->results;
    int64_t count = point_values_count(subject, function);
    if (case_element_count(subject, "expect") != count * results.count) {
        return problem_with_key(
            why, "expect", "expect has %" PRId64 " numbers; give %" PRId64 ", %d for each point",
            case_element_count(subject, "expect"), count * results.count, results.count);
    }
    if (!case_settle_elements(subject, "expect", operand_dtype(results, subject->type), why)) {
        return false;
    }
    point *points = memory_array(2 * (size_t)count, sizeof *points);
    point *expected = points + count;
    point_values_load(subject, function, points);
    load(subject, "expect", results, expected);
    bool confirmed = true;
    for (int64_t i = 0; confirmed && i < count; i++) {
        confirmed = confirm(function, subject->type, &points[i], &expected[i], why);
    }
    free(points);
    return confirmed;
}

bool point_values_settle(test_case *subject, const math_function *function, problem *why) {
    if (!case_has(subject, "values")) {
        return !case_has(subject, "expect") ||
               problem_with_key(why, "expect", "expect needs values; add the inputs that give it");
    }
    int64_t count = case_element_count(subject, "values");
    if (count == 0) {
        return problem_with_key(why, "values", "values is empty; for an empty call write size: 0");
    }
    if (count % function->inputs.count != 0) {
        return problem_with_key(why, "values",
                                "%s takes two inputs, but values has %" PRId64
                                "; list them in pairs, as in [first, second, first, second]",
                                function->name, count);
    }
    return case_settle_elements(subject, "values", operand_dtype(function->inputs, subject->type),
                                why) &&
           (!case_has(subject, "expect") || settle_expect(subject, function, why));
}
