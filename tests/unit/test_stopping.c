#include "tests/unit/check.h"

#include "runner/worker/stopping.h"

static bool stops(double noise, size_t kept, size_t taken, double spent) {
    double samples[SAMPLES_MAX];
    for (size_t i = 0; i < kept; i++) {
        samples[i] = 1 + noise * ((double)(i % 5) - 2);
    }
    return stopping_rule_is_met(samples, kept, taken, spent);
}

static void quiet_samples_stop_sooner_than_noisy_ones(void **state) {
    (void)state;
    assert_false(stops(0, 10, 10, 0.01));
    assert_true(stops(0.001, 20, 20, 0.01));
    assert_false(stops(0.01, 20, 20, 0.01));
    assert_true(stops(0.01, 20, 20, 0.2));
    assert_true(stops(0.5, SAMPLES_MAX - BATCH_MAX + 1, SAMPLES_MAX, 0.01));
}

static void a_slow_case_still_gets_three_samples(void **state) {
    (void)state;
    assert_int_equal(stopping_batch_size(5), 1);
    assert_false(stops(0, 2, 2, 10));
    assert_true(stops(0, 3, 3, 15));
}

static void a_throttled_clock_is_waited_for_but_not_for_ever(void **state) {
    (void)state;
    assert_false(stops(0, 0, 500, 1));
    assert_true(stops(0, 0, 1500, 3));
}

static void a_change_of_level_must_stand_out_from_the_noise(void **state) {
    (void)state;
    time_level steady = stopping_level((double[]){1, 1.001, 0.999, 1, 1}, 5);
    time_level quicker = stopping_level((double[]){0.97, 0.971, 0.969, 0.97, 0.97}, 5);
    time_level noisy = stopping_level((double[]){0.8, 0.9, 0.97, 1.1, 1.2}, 5);
    assert_true(stopping_levels_differ(steady, quicker, 0.01));
    assert_true(stopping_levels_differ(quicker, steady, 0.01));
    assert_false(stopping_levels_differ(steady, quicker, 0.1));
    assert_false(stopping_levels_differ(steady, noisy, 0.01));
    assert_false(stopping_levels_differ(steady, stopping_level((double[]){0.97}, 1), 0.01));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quiet_samples_stop_sooner_than_noisy_ones),
        cmocka_unit_test(a_change_of_level_must_stand_out_from_the_noise),
        cmocka_unit_test(a_slow_case_still_gets_three_samples),
        cmocka_unit_test(a_throttled_clock_is_waited_for_but_not_for_ever),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
