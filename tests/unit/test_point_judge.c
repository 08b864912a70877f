/* The ULP measure, and how results are classified. */
#include "tests/unit/check.h"

#include "reference/complex/functions.h"
#include "suites/engines/accuracy/judge.h"
#include "suites/families/cmath/numba.h"

#include <float.h>
#include <math.h>

static const dtype *const c64 = &dtypes[DTYPE_C64];

static exact_real exact_of(dtype_id id, const char *digits) {
    MPFR_DECL_INIT(value, 200);
    mpfr_set_str(value, digits, 0, MPFR_RNDN);
    return exact_from_mpfr(&dtypes[id], value);
}

static double error_of(dtype_id id, double got, const char *exact_digits) {
    exact_real exact = exact_of(id, exact_digits);
    return ulp_error(&dtypes[id], got, &exact, exact.unit);
}

static point_rule rule_for(const char *name) {
    problem why;
    return point_rule_default(complex_function_find(name, &why), c64);
}

static judgement judge(point_rule rule, point at, point got) {
    truth want = function_truth(rule.function, rule.type, &at);
    return rule.judge(&rule, &at, &want, &got);
}

/* The name of the first part's failure, else the second's; "" if the point held. */
static const char *outcome_of(point_rule rule, point at, point got) {
    judgement judged = judge(rule, at, got);
    point_failure failure = judged.failure[judged.failure[0] == POINT_HELD];
    return judged.counts ? point_failure_name(failure) : "left out";
}

static void errors_are_in_ulps_of_the_exact_value(void **state) {
    (void)state;
    assert_true(error_of(DTYPE_F32, 1, "0x1.0000008p0") == 0.25);
    assert_true(error_of(DTYPE_F32, 1, "0x0.ffffffcp0") == 0.25);
    assert_true(error_of(DTYPE_F32, 1 + 0x1p-23, "0x0.ffffffcp0") == 2.25);
    assert_true(error_of(DTYPE_F64, 0, "0x2.8p-1074") == 2.5);
    assert_true(error_of(DTYPE_F16, 0x3p-24, "0") == 3);
    assert_true(error_of(DTYPE_F64, -DBL_MAX, "0x1p1023") == 0x3p52 - 1);
    assert_true(error_of(DTYPE_F64, NAN, "1") == INFINITY);
    assert_true(error_of(DTYPE_F64, 1, "nan") == INFINITY);
    assert_true(error_of(DTYPE_F64, -INFINITY, "inf") == INFINITY);
}

static void subnormals_are_rounded_once(void **state) {
    (void)state;
    assert_true(exact_of(DTYPE_F64, "0x2.800000000000000001p-1074").rounded == 0x3p-1074);
    assert_true(exact_of(DTYPE_F64, "0x2.8p-1074").rounded == 0x2p-1074);
    assert_true(exact_of(DTYPE_F32, "0x0.800000000000000001p-149").rounded == 0x1p-149);
    assert_true(signbit(exact_of(DTYPE_F32, "-0x1p-5000").rounded));
}

static void the_overflow_threshold_is_no_cliff(void **state) {
    (void)state;
    assert_true(error_of(DTYPE_F32, INFINITY, "0x1.fffffcp127") == 2);
    assert_true(exact_of(DTYPE_F32, "0x1.ffffffp127").rounded == INFINITY);
    assert_true(error_of(DTYPE_F32, FLT_MAX, "0x1.ffffffp127") == 0.5);
    assert_true(error_of(DTYPE_F64, INFINITY, "0x1p2000") == 0);
    assert_true(error_of(DTYPE_F64, DBL_MAX, "0x1p2000") >= 0x1p52);
    point_rule rule = rule_for("abs");
    assert_string_equal(outcome_of(rule, (point){{0x1p115, FLT_MAX}}, (point){{INFINITY}}), "");
    assert_string_equal(outcome_of(rule, (point){{1, FLT_MAX}}, (point){{INFINITY}}),
                        "spurious-overflow");
    assert_string_equal(outcome_of(rule, (point){{1, FLT_MAX}}, (point){{FLT_MAX}}), "");
    assert_string_equal(outcome_of(rule, (point){{1e38F, 3e38F}}, (point){{INFINITY}}),
                        "spurious-overflow");
}

static void each_kind_of_failure_has_its_name(void **state) {
    (void)state;
    point_rule rule = rule_for("sqrt");
    point four = {{4, 0}};
    assert_string_equal(outcome_of(rule, four, (point){{2 + 10 * 0x1p-22, 0}}), "");
    assert_string_equal(outcome_of(rule, four, (point){{2 + 11 * 0x1p-22, 0}}), "inaccurate");
    assert_string_equal(outcome_of(rule, four, (point){{2, 1e-20F}}), "inaccurate");
    assert_string_equal(outcome_of(rule, four, (point){{2, -0.0}}), "wrong-zero-sign");
    assert_string_equal(outcome_of(rule, four, (point){{2, NAN}}), "wrong-special-value");
    assert_string_equal(outcome_of(rule, (point){{NAN, 0}}, (point){{0, NAN}}),
                        "wrong-special-value");
    assert_string_equal(outcome_of(rule, (point){{0x1p40, 0x1p-110}}, (point){{0x1p20, 0}}),
                        "flushed-subnormal");
    assert_string_equal(outcome_of(rule, (point){{0x1p-140, 0}}, (point){{0, 0}}),
                        "flushed-subnormal");
    assert_string_equal(outcome_of(rule_for("isnan"), (point){{NAN, 0}}, (point){{255}}),
                        "wrong-value");
    assert_string_equal(outcome_of(rule_for("real"), four, (point){{4 + 0x1p-21}}), "inaccurate");
}

static void a_promise_to_flush_excuses_only_flushing(void **state) {
    (void)state;
    point_rule rule = rule_for("log");
    rule.may_flush = true;
    assert_string_equal(outcome_of(rule, (point){{0x1p-140, 0}}, (point){{-INFINITY, 0}}), "");
    assert_string_equal(outcome_of(rule, (point){{0x1p-140, 0}}, (point){{-3, 0}}), "inaccurate");
    assert_string_equal(outcome_of(rule, (point){{1, 0x1p-100}}, (point){{0, 0}}), "inaccurate");
    rule.function = rule_for("sqrt").function;
    assert_string_equal(outcome_of(rule, (point){{0x1p-130, 0x1p-130}}, (point){{0, 0x1p-130}}),
                        "");
    assert_string_equal(outcome_of(rule, (point){{1, 0x1p-100}}, (point){{1, 0x1p-130}}),
                        "inaccurate");
}

static void only_what_standards_leave_free_is_free(void **state) {
    (void)state;
    point_rule rule = rule_for("sqrt");
    assert_string_equal(outcome_of(rule, (point){{-INFINITY, NAN}}, (point){{NAN, -INFINITY}}), "");
    assert_string_equal(outcome_of(rule, (point){{-INFINITY, 1}}, (point){{0, -INFINITY}}),
                        "wrong-special-value");
    rule = rule_for("tanh");
    assert_string_equal(outcome_of(rule, (point){{0, INFINITY}}, (point){{0, NAN}}), "");
    assert_string_equal(outcome_of(rule, (point){{0, INFINITY}}, (point){{NAN, NAN}}), "");
    assert_string_equal(outcome_of(rule, (point){{INFINITY, 2}}, (point){{1, 0}}), "");
    assert_string_equal(outcome_of(rule, (point){{INFINITY, 2}}, (point){{1, -0.0}}), "");
    assert_string_equal(outcome_of(rule, (point){{INFINITY, 1}}, (point){{1, -0.0}}),
                        "wrong-zero-sign");
}

static void products_are_judged_by_the_larger_part_and_in_range(void **state) {
    (void)state;
    point_rule rule = rule_for("mul");
    assert_string_equal(outcome_of(rule, (point){{1, 1, 1, 1}}, (point){{0x1p-22, 2}}), "");
    assert_string_equal(outcome_of(rule, (point){{1, 1, 1, 1}}, (point){{0x1p-18, 2}}),
                        "inaccurate");
    rule = rule_for("div");
    point large = {{0x1p100, 0, 0x1p100, 0}};
    assert_string_equal(outcome_of(rule, large, (point){{NAN, 0}}), "left out");
    rule.full_range = true;
    assert_string_equal(outcome_of(rule, large, (point){{NAN, 0}}), "wrong-special-value");
}

static void the_limit_of_pow_grows_with_the_exponent(void **state) {
    (void)state;
    point_rule rule = rule_for("pow");
    double off = 1 + 100 * 0x1p-23;
    assert_string_equal(outcome_of(rule, (point){{2, 0, 100, 0}}, (point){{0x1p100 * off}}), "");
    assert_string_equal(outcome_of(rule, (point){{2, 0, 1, 0}}, (point){{2 * off}}), "inaccurate");
    assert_string_equal(outcome_of(rule, (point){{0, 0, 0, 0}}, (point){{NAN, NAN}}), "left out");
}

static void numbas_ulps_is_an_exponent_on_the_modulus(void **state) {
    (void)state;
    point_rule rule = rule_for("sqrt");
    rule.judge = judge_as_numba;
    rule.limit = 2;
    point at = {{-4, 0}};
    assert_string_equal(outcome_of(rule, at, (point){{0x1p-21, 2}}), "");
    assert_string_equal(outcome_of(rule, at, (point){{0x1.1p-21, 2}}), "inaccurate");
    assert_string_equal(outcome_of(rule, at, (point){{-0.0, 2}}), "wrong-zero-sign");
    assert_string_equal(outcome_of(rule, at, (point){{NAN, 2}}), "wrong-special-value");
    assert_string_equal(outcome_of(rule, (point){{INFINITY, NAN}}, (point){{NAN, 7}}), "");
    rule.function = rule_for("log").function;
    assert_string_equal(outcome_of(rule, (point){{0, 0}}, (point){{1, 1}}), "left out");
}

static void the_tally_places_a_point_as_the_record_defines(void **state) {
    (void)state;
    point_rule rule = rule_for("conj");
    point at = {{-2, 0.5}};
    point got = {{-2 - 4 * 0x1p-22, -0.5 - 0x1p-24}};
    truth want = function_truth(rule.function, c64, &at);
    judgement judged = judge_point(&rule, &at, &want, &got);
    point_tally tally = {0};
    point_tally_add(&tally, &at, &want, &got, &judged);
    assert_true(tally.histogram[3] == 1);
    assert_true(tally.map[11 * ERROR_MAP_SIDE + 2] == 4);
    assert_int_equal(tally.failed[POINT_INACCURATE].count, 1);
    assert_true(tally.failed[POINT_INACCURATE].error == 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_are_in_ulps_of_the_exact_value),
        cmocka_unit_test(subnormals_are_rounded_once),
        cmocka_unit_test(the_overflow_threshold_is_no_cliff),
        cmocka_unit_test(each_kind_of_failure_has_its_name),
        cmocka_unit_test(a_promise_to_flush_excuses_only_flushing),
        cmocka_unit_test(only_what_standards_leave_free_is_free),
        cmocka_unit_test(products_are_judged_by_the_larger_part_and_in_range),
        cmocka_unit_test(the_limit_of_pow_grows_with_the_exponent),
        cmocka_unit_test(numbas_ulps_is_an_exponent_on_the_modulus),
        cmocka_unit_test(the_tally_places_a_point_as_the_record_defines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
