/* The long integer behind native's sum_exact, against mpfr_sum. */
#include "tests/unit/check.h"

#include "kernels/reference/native/reduce/exact_total.h"

#include <float.h>
#include <math.h>
#include <mpfr.h>
#include <stdlib.h>

enum { TERMS_MAX = 6 };

static const exact_format binary32 = {23, 8};
static const exact_format binary64 = {52, 11};

static uint64_t bits_of(double value, bool narrow) {
    uint64_t bits = 0;
    float single = (float)value;
    memcpy(&bits, narrow ? (void *)&single : (void *)&value, narrow ? sizeof single : sizeof value);
    return bits;
}

static uint64_t summed(const double *terms, int count, bool narrow) {
    exact_format format = narrow ? binary32 : binary64;
    exact_total total = {0};
    for (int i = 0; i < count; i++) {
        exact_add(&total, exact_term_of(bits_of(terms[i], narrow), format));
    }
    return exact_round(&total, format);
}

static uint64_t summed_by_mpfr(const double *terms, int count, bool narrow) {
    mpfr_t values[TERMS_MAX];
    mpfr_ptr pointers[TERMS_MAX];
    mpfr_t sum;
    mpfr_init2(sum, (mpfr_prec_t)EXACT_DIGITS_MAX * EXACT_DIGIT_BITS);
    for (int i = 0; i < count; i++) {
        mpfr_init_set_d(values[i], terms[i], MPFR_RNDN);
        pointers[i] = values[i];
    }
    assert_int_equal(mpfr_sum(sum, pointers, count, MPFR_RNDN), 0);
    double nearest = narrow ? mpfr_get_flt(sum, MPFR_RNDN) : mpfr_get_d(sum, MPFR_RNDN);
    for (int i = 0; i < count; i++) {
        mpfr_clear(values[i]);
    }
    mpfr_clear(sum);
    return bits_of(isnan(nearest) ? NAN : nearest, narrow);
}

/* Few bits and close exponents, so that ties, carries and cancellation are common. */
static double draw_term(unsigned short *seed, int exponent, bool narrow) {
    int precision = narrow ? FLT_MANT_DIG : DBL_MANT_DIG;
    double significands[] = {1, 1.5, 2 - ldexp(2, -precision), 1 + erand48(seed)};
    int drops[] = {0, 0, precision, precision - 1, (int)(nrand48(seed) % 200)};
    double term = ldexp(significands[nrand48(seed) % 4], exponent - drops[nrand48(seed) % 5]);
    return (narrow ? (float)term : term) * (nrand48(seed) % 2 == 0 ? 1 : -1);
}

static void rounds_as_mpfr_at_every_exponent(void **state) {
    (void)state;
    unsigned short seed[3] = {1, 2, 3};
    for (int round = 0; round < 100000; round++) {
        bool narrow = round % 2 == 0;
        int exponent = narrow ? round / 2 % 277 - 149 : round / 2 % 2098 - 1074;
        int count = (int)(nrand48(seed) % (TERMS_MAX + 1));
        double terms[TERMS_MAX];
        for (int i = 0; i < count; i++) {
            terms[i] = draw_term(seed, exponent, narrow);
        }
        assert_int_equal(summed(terms, count, narrow), summed_by_mpfr(terms, count, narrow));
    }
}

static void follows_ieee_on_zeros_infinities_and_overflow(void **state) {
    (void)state;
    for (int narrow = 0; narrow < 2; narrow++) {
        double most = narrow ? FLT_MAX : DBL_MAX;
        const double values[] = {0.0, -0.0, 1, -1, most, -most, INFINITY, -INFINITY, NAN};
        for (int i = 0; i < 9 * 9 * 9; i++) {
            double terms[] = {values[i % 9], values[i / 9 % 9], values[i / 81]};
            assert_int_equal(summed(terms, 3, narrow), summed_by_mpfr(terms, 3, narrow));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rounds_as_mpfr_at_every_exponent),
        cmocka_unit_test(follows_ieee_on_zeros_infinities_and_overflow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
