/* A hunt stops when its screen is wrong, so both screens must agree with MPFR. The GPU's has
 * formulas of its own, which a machine without a GPU can still check. */
#include "tests/unit/check.h"

#include "reference/complex/functions.h"
#include "reference/real_functions.h"
#include "suites/engines/hunt/host_screen.h"
#include "suites/engines/hunt/round.h"
#include "suites/engines/hunt/screen_error.h"
#include "suites/families/cmath/points.h"
#include "suites/families/rmath/points.h"
#include "tests/unit/gpu_screen_on_host.h"

enum { SAMPLES = 3000 };

typedef struct screen_under_test {
    bool on_gpu;
    point_rule rule;
    screen_job job;
} screen_under_test;

static screen_under_test screen_of(bool on_gpu, const math_function *function, dtype_id id) {
    screen_under_test screen = {on_gpu, .rule = point_rule_default(function, &dtypes[id])};
    screen_job_describe(&screen.job, &screen.rule);
    return screen;
}

/* Gives the screen the correctly rounded result, whose error it must find as MPFR does. False if it
 * leaves the point out. */
static bool check_point(const screen_under_test *screen, const point *at) {
    const point_rule *rule = &screen->rule;
    const screen_job *job = &screen->job;
    truth want = function_truth(rule->function, rule->type, at);
    point got = truth_rounded(&want);
    judgement judged = judge_point(rule, at, &want, &got);
    screen_value value = screen->on_gpu ? gpu_screen_value(job->function, job->is_complex, at->part)
                                        : wider_value(wider_find(job->function, job->is_complex),
                                                      job->bits, at->part);
    double error = screen_error(job, at->part, got.part, &value);
    if (error == SCREEN_LEFT_OUT) {
        return false;
    }
    double noise = job->bits < 64 ? 1e-5 : 0.01;
    if (!judged.counts || !(fabs(error - judgement_error(&judged)) < noise)) {
        fail_msg("%s %s(%a, %a, %a, %a): the screen gives %g ULP and MPFR %g%s", rule->type->name,
                 job->function, at->part[0], at->part[1], at->part[2], at->part[3], error,
                 judgement_error(&judged), judged.counts ? "" : ", where nothing is demanded");
    }
    return true;
}

static void check_region(const screen_under_test *screen, const point_family *kin,
                         const char *region) {
    int64_t count = kin->grid_size(region, screen->rule.function);
    count = count > 0 ? count : SAMPLES;
    int screened = 0;
    for (int64_t i = 0; i < count; i++) {
        point at = kin->region_point(region, screen->rule.function, screen->rule.type, 9, i);
        screened += (!screen->job.is_complex || point_is_finite(&at)) && check_point(screen, &at);
    }
    assert_true(screened > count / 50);
}

static void gpu_complex_formulas_agree_with_mpfr(void **state) {
    (void)state;
    for (const math_function *function = complex_functions; function->name != NULL; function++) {
        if (function->accuracy != ACCURACY_EXACT) {
            screen_under_test screen = screen_of(true, function, DTYPE_C64);
            check_region(&screen, &cmath_points, "special");
            check_region(&screen, &cmath_points, "mixed");
        }
    }
}

static void real_screens_agree_with_mpfr(void **state) {
    (void)state;
    for (const math_function *function = real_functions; function->name != NULL; function++) {
        const screen_under_test screens[] = {screen_of(true, function, DTYPE_F32),
                                             screen_of(false, function, DTYPE_F64)};
        for (int i = 0; i < 2; i++) {
            check_region(&screens[i], &rmath_points, "special");
            check_region(&screens[i], &rmath_points, "mixed");
            check_region(&screens[i], &rmath_points, "round");
        }
    }
}

static void the_cpu_screen_takes_special_values_to_every_power_of_two(void **state) {
    (void)state;
    problem why;
    screen_under_test screen = screen_of(false, real_function_find("pow", &why), DTYPE_F64);
    const double bases[] = {-INFINITY, -2, -1, -0.5, -0.0, 0.0, 1, INFINITY};
    for (int base = 0; base < 8; base++) {
        for (int exponent = -1074; exponent < 1024; exponent++) {
            assert_true(check_point(&screen, &(point){{bases[base], ldexp(1, exponent)}}));
            assert_true(check_point(&screen, &(point){{bases[base], ldexp(-1, exponent)}}));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gpu_complex_formulas_agree_with_mpfr),
        cmocka_unit_test(real_screens_agree_with_mpfr),
        cmocka_unit_test(the_cpu_screen_takes_special_values_to_every_power_of_two),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
