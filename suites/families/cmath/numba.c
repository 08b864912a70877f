#include "suites/families/cmath/numba.h"

#include "core/text.h"

#include <math.h>

/* Python raises an error at a pole, on overflow and on an invalid operation. */
static bool is_left_out(const math_function *function, const point *at, const point *want) {
    if (text_equal(function->name, "log_base")) {
        return at->part[3] == 0 && (at->part[2] == 0 || at->part[2] == 1);
    }
    if (point_has_nan(at)) {
        return text_equal(function->name, "atan") ||
               (text_equal(function->name, "rect") && isinf(at->part[1]));
    }
    return point_has_nan(want) || (point_is_finite(at) && !point_is_finite(want));
}

static long double modulus(const point *z) {
    return sqrtl((long double)z->part[0] * z->part[0] + (long double)z->part[1] * z->part[1]);
}

static point_failure judge_part(const point_rule *rule, const truth *want, int part, double got,
                                long double tolerance) {
    double rounded = want->part[part].rounded;
    if (want->sign_is_free[part] && (got == 0 || rounded != 0)) {
        got = copysign(got, rounded);
    }
    if (got == rounded) {
        bool opposite_zeros = !signbit(got) != !signbit(rounded);
        return opposite_zeros && !rule->ignores_zero_signs ? POINT_WRONG_ZERO_SIGN : POINT_HELD;
    }
    if (isinf(got) || isinf(rounded)) {
        return POINT_WRONG_SPECIAL_VALUE;
    }
    return fabsl((long double)got - rounded) <= tolerance ? POINT_HELD : POINT_INACCURATE;
}

judgement judge_as_numba(const point_rule *rule, const point *at, const truth *want,
                         const point *got) {
    point_rule in_true_ulps = point_rule_default(rule->function, rule->type);
    judgement judged = judge_point(&in_true_ulps, at, want, got);
    point rounded = truth_rounded(want);
    bool follows_python = text_equal(rule->function->name, "log_base") ||
                          (rule->python_rect && text_equal(rule->function->name, "rect"));
    judged.counts = rule->expected || ((judged.counts || follows_python) &&
                                       !is_left_out(rule->function, at, &rounded));
    if (rule->function->results.kind == OPERAND_FLAG) {
        return judged;
    }
    if (point_has_nan(got) || point_has_nan(&rounded)) {
        bool nan_is_right = point_has_nan(&rounded) || want->may_be_nan[0] || want->may_be_nan[1];
        if (point_has_nan(got) && nan_is_right) {
            return (judgement){.counts = judged.counts};
        }
        return (judgement){judged.counts, {POINT_WRONG_SPECIAL_VALUE}, {INFINITY}, INFINITY};
    }
    long double tolerance =
        ldexpl(modulus(got) + modulus(&rounded), (int)rule->limit - rule->type->precision - 1);
    for (int part = 0; part < RESULT_PARTS_MAX; part++) {
        judged.failure[part] = judge_part(rule, want, part, got->part[part], tolerance);
    }
    return judged;
}
