#include "reference/draws.h"
#include "reference/rng/generators.h"
#include "reference/rng/law.h"
#include "reference/rng/stream.h"
#include "tests/unit/check.h"

#include <math.h>
#include <mpfr.h>

static void philox_agrees_with_random123(void **state) {
    (void)state;
    uint64_t seed = 0x0123456789abcdefU;
    uint64_t position = (UINT64_C(1) << 40) + 6;
    uint32_t words[8];
    philox_words(&(generator_turns){seed, 65536, 8, position / 2 * 65536 + 77, 1}, words);
    for (size_t block = 0; block < 2; block++) {
        philox4x32_ctr_t want = philox4x32_R(
            10,
            (philox4x32_ctr_t){{(uint32_t)(position + block), (uint32_t)(position >> 32), 77, 0}},
            (philox4x32_key_t){{(uint32_t)seed, (uint32_t)(seed >> 32)}});
        assert_memory_equal(words + 4 * block, want.v, sizeof want.v);
    }
}

static void jumping_equals_stepping(void **state) {
    (void)state;
    word_generator *const generators[] = {philox_words, xorwow_words, mrg32k3a_words};
    for (size_t i = 0; i < 3; i++) {
        uint32_t all[1000][4];
        uint32_t end[9][4];
        generators[i](&(generator_turns){.seed = 5, .subsequences = 7, .width = 4, .count = 1000},
                      all[0]);
        generators[i](&(generator_turns){5, 7, 4, .first = 991, .count = 9}, end[0]);
        assert_memory_equal(all[991], end, sizeof end);
    }
}

static void mrg32k3a_follows_its_recurrence(void **state) {
    (void)state;
    uint32_t word = 0;
    mrg32k3a_words(&(generator_turns){.subsequences = 1, .width = 1, .count = 1}, &word);
    int64_t first = INT64_C(12345) * (1403580 - 810728) % 4294967087;
    int64_t second = INT64_C(12345) * (527612 - 1370589) % 4294944443 + 4294944443;
    assert_int_equal(word, first - second);
}

static void sobol_runs_in_gray_code_order(void **state) {
    (void)state;
    const uint64_t directions[] = {4, 2, 1, 0};
    const uint64_t eighths[] = {0, 4, 6, 2, 3, 7, 5, 1, 0};
    for (uint64_t i = 0; i < 9; i++) {
        assert_int_equal(sobol_word(directions, 3, i), eighths[i]);
    }
}

static double binomial_mass(int events, double chance, int count) {
    return exp(lgamma(events + 1) - lgamma(count + 1) - lgamma(events - count + 1) +
               count * log(chance) + (events - count) * log1p(-chance));
}

static void count_bounds_are_safe_and_not_idle(void **state) {
    (void)state;
    const double chances[] = {1e-9, 1e-4, 0.01, 0.5, 0.9999};
    for (size_t i = 0; i < 5; i++) {
        interval allowed = tail_count(20000, (interval){chances[i], chances[i]});
        double outside = 0;
        for (int count = 0; count <= 20000; count++) {
            if (count < allowed.low || count > allowed.high) {
                outside += binomial_mass(20000, chances[i], count);
            }
        }
        assert_true(outside < TAIL_PROBABILITY);
        assert_true(outside > TAIL_PROBABILITY / 1000);
    }
}

/* The lower tail of a Poisson count is an incomplete gamma function. */
static double poisson_below(double rate, long count) {
    MPFR_DECL_INIT(order, 128);
    MPFR_DECL_INIT(tail, 128);
    mpfr_set_si(order, count, MPFR_RNDN);
    mpfr_set_d(tail, rate, MPFR_RNDN);
    mpfr_gamma_inc(tail, order, tail, MPFR_RNDN);
    mpfr_gamma(order, order, MPFR_RNDN);
    mpfr_div(tail, tail, order, MPFR_RNDN);
    return mpfr_get_d(tail, MPFR_RNDN);
}

static void poisson_bins_agree_with_mpfr(void **state) {
    (void)state;
    const double rates[] = {0.05, 9.9, 999};
    for (size_t i = 0; i < 3; i++) {
        law of = {.kind = LAW_POISSON, .type = &dtypes[DTYPE_U32], .rate = rates[i]};
        law_profile profile = law_profile_of(&of, false);
        for (int bin = 1; bin < LAW_BINS; bin += 7) {
            double edge = profile.mean + profile.stddev * (profile.start + bin * profile.width);
            double want = poisson_below(rates[i], lround(edge + 0.5));
            assert_true(profile.below[bin].low <= want && want <= profile.below[bin].high);
            assert_true(profile.below[bin].high - profile.below[bin].low < 1e-6);
        }
        assert_true(1 - poisson_below(rates[i], lround(law_reach(&of).high)) < 1e-22);
    }
}

static void gaussian_errors_are_in_scaled_epsilons(void **state) {
    (void)state;
    law of = {.kind = LAW_NORMAL, .type = &dtypes[DTYPE_F32], .stddev = 1};
    const struct {
        normal_source source;
        double value;
        double radius;
    } points[] = {
        {{NORMAL_SINE, exp(-2), 0.25}, 2, 2},
        {{NORMAL_COSINE, exp(-2), 0.25}, 0, 2},
        {{NORMAL_QUANTILE, erfc(3 * M_SQRT1_2) / 2, 1}, -3, 3},
        {{NORMAL_QUANTILE, erfc(8 * M_SQRT1_2) / 2, -1}, 8, 8},
        {{NORMAL_QUANTILE, 0.5, 1}, 0, 1},
    };
    for (size_t i = 0; i < 5; i++) {
        const normal_source *source = &points[i].source;
        double got = points[i].value + 10 * 0x1p-23 * points[i].radius;
        double want = NAN;
        assert_true(fabs(gaussian_error(&of, source, got, &want) - 10) < 1e-6);
        assert_true(fabs(want - points[i].value) < 1e-14);
        assert_true(fabs(gaussian_screen(&of, source, got) - 10) < 0.01);
        assert_true(isinf(gaussian_error(&of, source, NAN, &want)));
        assert_true(isinf(gaussian_screen(&of, source, NAN)));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(philox_agrees_with_random123),
        cmocka_unit_test(jumping_equals_stepping),
        cmocka_unit_test(mrg32k3a_follows_its_recurrence),
        cmocka_unit_test(sobol_runs_in_gray_code_order),
        cmocka_unit_test(count_bounds_are_safe_and_not_idle),
        cmocka_unit_test(poisson_bins_agree_with_mpfr),
        cmocka_unit_test(gaussian_errors_are_in_scaled_epsilons),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
