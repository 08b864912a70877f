/* The wanted values are SciPy 1.10's: t.isf, t.interval, sem and ttest_ind(equal_var=False). */
#include "core/memory.h"
#include "core/statistics.h"
#include "tests/unit/check.h"

#include <math.h>

static const double before[] = {10.1, 9.8, 10.4, 10.0, 9.7};
static const double after[] = {10.9, 11.8, 10.2, 11.1, 12.4, 10.6, 11.5};

static void assert_near(double got, double want) {
    if (!(fabs(got - want) <= 1e-7 * fabs(want))) {
        fail_msg("got %.17g, want %.17g", got, want);
    }
}

static moments moments_of(const double *values, size_t count, double offset) {
    moments sample = {0};
    for (size_t i = 0; i < count; i++) {
        moments_add(&sample, values[i] + offset);
    }
    return sample;
}

static void critical_values_agree(void **state) {
    (void)state;
    static const struct {
        double tail, freedom, critical;
    } rows[] = {{0.025, 1, 12.706204736432102},   {0.025, 4, 2.7764451051977996},
                {0.25, 2.5, 0.7850136812811753},  {0.1, 30, 1.3104150225671303},
                {2.5e-5, 6.75, 9.08619259144044}, {2.5e-7, 1, 1273239.5447348973},
                {1e-10, 8, 39.12956297338263},    {0.025, 1e5, 1.9599877075346097},
                {1e-9, 500, 6.110469949637779}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_near(student_critical(rows[i].tail, rows[i].freedom), rows[i].critical);
    }
}

static void interval_of_a_mean_agrees(void **state) {
    (void)state;
    estimate mean = estimate_mean(moments_of(before, COUNT_OF(before), 0));
    assert_near(mean.error, 0.12247448713915897);
    assert_near(mean.value + estimate_margin(mean, 0.05), 10.340043690329129);
}

static void welch_agrees(void **state) {
    (void)state;
    estimate found = estimate_difference(moments_of(before, COUNT_OF(before), 0),
                                         moments_of(after, COUNT_OF(after), 0));
    assert_near(found.value / found.error, 3.945317429938967);
    /* At a risk of the test's p-value, the interval just reaches zero. */
    assert_near(estimate_margin(found, 0.004218771674241042), 1.2142857142857135);
}

static void variance_survives_a_large_mean(void **state) {
    (void)state;
    assert_near(moments_variance(moments_of(before, COUNT_OF(before), 1e7)), 0.075);
}

static void small_samples_claim_no_more_than_they_know(void **state) {
    (void)state;
    moments one = moments_of(after, 1, 0);
    assert_true(isnan(estimate_margin(estimate_difference(one, one), 0.05)));
    assert_true(isnan(estimate_margin(estimate_mean((moments){0}), 0.05)));
    estimate borrowed = estimate_difference(moments_of(before, COUNT_OF(before), 0), one);
    assert_near(borrowed.error, sqrt(0.075 * (1 + 1.0 / 5)));
    assert_near(borrowed.freedom, 4);
    moments constant = {.count = 3, .mean = 1};
    assert_true(estimate_margin(estimate_difference(constant, constant), 0.05) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(critical_values_agree),
        cmocka_unit_test(interval_of_a_mean_agrees),
        cmocka_unit_test(welch_agrees),
        cmocka_unit_test(variance_survives_a_large_mean),
        cmocka_unit_test(small_samples_claim_no_more_than_they_know),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
