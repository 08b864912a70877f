/* The functions of two complex numbers. MPC gives their special values. */
#include "reference/complex/approximations.h"

#include <limits.h>

static bool is_finite(mpc_srcptr z) {
    return mpfr_number_p(mpc_realref(z)) && mpfr_number_p(mpc_imagref(z));
}

static bool is_regular(mpc_srcptr z) {
    return is_finite(z) && !(mpfr_zero_p(mpc_realref(z)) && mpfr_zero_p(mpc_imagref(z)));
}

/* Both parts of a finite z are below 2 to this power. */
static long larger_exponent(mpc_srcptr z) {
    long real = mpfr_zero_p(mpc_realref(z)) ? INT_MIN : mpfr_get_exp(mpc_realref(z));
    long imaginary = mpfr_zero_p(mpc_imagref(z)) ? INT_MIN : mpfr_get_exp(mpc_imagref(z));
    return real > imaginary ? real : imaginary;
}

/* The error that a few roundings can cause in one part of `value`, if they reach it from both. */
static long norm_doubt(mpc_srcptr value) {
    return larger_exponent(value) - mpc_get_prec(value) + APPROXIMATION_SLACK;
}

static void multiply(mpc_ptr value, mpc_srcptr z, mpc_srcptr w) {
    mpfr_fmms(mpc_realref(value), mpc_realref(z), mpc_realref(w), mpc_imagref(z), mpc_imagref(w),
              MPFR_RNDN);
    mpfr_fmma(mpc_imagref(value), mpc_realref(z), mpc_imagref(w), mpc_imagref(z), mpc_realref(w),
              MPFR_RNDN);
}

static void divide(mpc_ptr value, mpc_srcptr z, mpc_srcptr w) {
    if (!is_finite(z) || !is_regular(w)) {
        mpc_div(value, z, w, MPC_RNDNN);
        return;
    }
    mpfr_t norm;
    mpfr_init2(norm, mpc_get_prec(value));
    mpfr_fmma(norm, mpc_realref(w), mpc_realref(w), mpc_imagref(w), mpc_imagref(w), MPFR_RNDN);
    mpfr_fmma(mpc_realref(value), mpc_realref(z), mpc_realref(w), mpc_imagref(z), mpc_imagref(w),
              MPFR_RNDN);
    mpfr_fmms(mpc_imagref(value), mpc_imagref(z), mpc_realref(w), mpc_realref(z), mpc_imagref(w),
              MPFR_RNDN);
    mpc_div_fr(value, value, norm, MPC_RNDNN);
    mpfr_clear(norm);
}

void approximate_mul(approximation *at) {
    if (is_finite(at->z) && is_finite(at->w)) {
        multiply(at->value, at->z, at->w);
    } else {
        mpc_mul(at->value, at->z, at->w, MPC_RNDNN);
    }
}

void approximate_div(approximation *at) {
    divide(at->value, at->z, at->w);
}

static void logarithm_init(mpc_ptr value, mpc_srcptr z, mpfr_prec_t precision) {
    mpc_init2(value, precision);
    if (is_regular(z)) {
        complex_log(value, z);
    } else {
        mpc_log(value, z, MPC_RNDNN);
    }
}

void approximate_log_base(approximation *at) {
    mpc_t of_z, of_base;
    logarithm_init(of_z, at->z, mpc_get_prec(at->value));
    logarithm_init(of_base, at->w, mpc_get_prec(at->value));
    divide(at->value, of_z, of_base);
    if (is_regular(at->value)) {
        at->doubt = norm_doubt(at->value);
    }
    mpc_clear(of_z);
    mpc_clear(of_base);
}

/* exp(w log z), in which the absolute error of the exponent becomes a relative one. */
static void power(approximation *at, mpc_srcptr logarithm) {
    MPFR_DECL_INIT(size, 53);
    mpc_t exponent;
    mpc_init2(exponent, mpc_get_prec(at->value));
    multiply(exponent, at->w, logarithm);
    complex_exp(at->value, exponent);
    mpc_abs(size, exponent, MPFR_RNDN);
    at->condition = 1 + mpfr_get_d(size, MPFR_RNDN);
    long relative = norm_doubt(exponent);
    at->doubt = relative < -APPROXIMATION_SLACK ? larger_exponent(at->value) + relative : INT_MAX;
    mpc_clear(exponent);
}

void approximate_pow(approximation *at) {
    mpc_t logarithm;
    logarithm_init(logarithm, at->z, mpc_get_prec(at->value));
    if (is_finite(logarithm) && is_finite(at->w)) {
        power(at, logarithm);
    } else {
        mpc_pow(at->value, at->z, at->w, MPC_RNDNN);
    }
    mpc_clear(logarithm);
}
