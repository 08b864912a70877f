/* The GPU's screen has formulas of its own, which a machine without a GPU can still check. */
#include "tests/unit/check.h"

#include "reference/complex/functions.h"
#include "reference/real_functions.h"
#include "suites/cmath/points.h"
#include "suites/hunt/round.h"
#include "suites/rmath/points.h"
#include "tests/unit/gpu_screen_on_host.h"

enum { SAMPLES = 3000 };

/* Gives the screen the correctly rounded result, whose error it must find as MPFR does. */
static bool is_screened_rightly(const point_rule *rule, const screen_job *job, const point *at) {
    truth want = function_truth(rule->function, rule->type, at);
    point got = truth_rounded(&want);
    judgement judged = judge_point(rule, at, &want, &got);
    screen_value value = gpu_screen_value(job->function, job->is_complex, at->part);
    double error = screen_error(job, at->part, got.part, &value);
    if (error == SCREEN_LEFT_OUT) {
        return false;
    }
    if (!judged.counts || !(fabs(error - judgement_error(&judged)) < 1e-5)) {
        fail_msg("%s %s(%a, %a, %a, %a): the screen gives %g ULP and MPFR %g%s", rule->type->name,
                 job->function, at->part[0], at->part[1], at->part[2], at->part[3], error,
                 judgement_error(&judged), judged.counts ? "" : ", where nothing is demanded");
    }
    return true;
}

static void check_function(const point_family *kin, const math_function *function, dtype_id id) {
    point_rule rule = point_rule_default(function, &dtypes[id]);
    screen_job job = {0};
    screen_job_describe(&job, &rule);
    int64_t special = kin->grid_size("special", function);
    int screened = 0;
    for (int64_t i = 0; i < special + SAMPLES; i++) {
        point at = kin->region_point(i < special ? "special" : "mixed", function, rule.type, 9, i);
        screened += point_is_finite(&at) && is_screened_rightly(&rule, &job, &at);
    }
    assert_true(screened > SAMPLES / 4);
}

static void complex_formulas_agree_with_mpfr(void **state) {
    (void)state;
    for (const math_function *function = complex_functions; function->name != NULL; function++) {
        if (function->accuracy != ACCURACY_EXACT) {
            check_function(&cmath_points, function, DTYPE_C64);
        }
    }
}

static void real_formulas_agree_with_mpfr(void **state) {
    (void)state;
    for (const math_function *function = real_functions; function->name != NULL; function++) {
        check_function(&rmath_points, function, DTYPE_F32);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(complex_formulas_agree_with_mpfr),
        cmocka_unit_test(real_formulas_agree_with_mpfr),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
