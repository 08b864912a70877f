/* The exponential, and the circular and hyperbolic functions. */
#include "reference/complex/approximations.h"

/* e^4096 times the smallest double overflows every dtype, and e^-4096 underflows them all, so a
 * larger argument changes no result. It could leave MPFR's own range. */
enum { GROWTH_LIMIT = 4096 };

static void apply_limited(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), mpfr_ptr value,
                          mpfr_srcptr x) {
    MPFR_DECL_INIT(limit, 16);
    mpfr_set_si(limit, mpfr_signbit(x) ? -GROWTH_LIMIT : GROWTH_LIMIT, MPFR_RNDN);
    function(value, mpfr_cmpabs(x, limit) > 0 ? limit : x, MPFR_RNDN);
}

/* first cos(angle) + i second sin(angle) */
static void scale_cis(mpc_ptr value, mpfr_srcptr angle, mpfr_srcptr first, mpfr_srcptr second) {
    mpfr_sin_cos(mpc_imagref(value), mpc_realref(value), angle, MPFR_RNDN);
    mpfr_mul(mpc_realref(value), mpc_realref(value), first, MPFR_RNDN);
    mpfr_mul(mpc_imagref(value), mpc_imagref(value), second, MPFR_RNDN);
}

void complex_exp(mpc_ptr value, mpc_srcptr z) {
    mpfr_t modulus;
    mpfr_init2(modulus, mpc_get_prec(value));
    apply_limited(mpfr_exp, modulus, mpc_realref(z));
    scale_cis(value, mpc_imagref(z), modulus, modulus);
    mpfr_clear(modulus);
}

void approximate_exp(approximation *at) {
    complex_exp(at->value, at->z);
}

/* Python's rule, the only one there is: a zero or infinite radius acts as it does in exp. */
void approximate_rect(approximation *at) {
    mpfr_srcptr radius = mpc_realref(at->z);
    mpfr_srcptr angle = mpc_imagref(at->z);
    scale_cis(at->value, angle, radius, radius);
    if (!mpfr_number_p(angle) && !mpfr_regular_p(radius)) {
        mpfr_set(mpc_realref(at->value), radius, MPFR_RNDN);
    }
    if (mpfr_zero_p(angle) || (mpfr_zero_p(radius) && !mpfr_number_p(angle))) {
        bool negative = (mpfr_signbit(radius) != 0) != (mpfr_signbit(angle) != 0);
        mpfr_set_zero(mpc_imagref(at->value), negative ? -1 : 1);
    }
}

/* Of the real part of z. */
typedef struct hyperbolic_pair {
    mpfr_t sine, cosine;
} hyperbolic_pair;

static void pair_init(hyperbolic_pair *pair, const approximation *at) {
    mpfr_inits2(mpc_get_prec(at->value), pair->sine, pair->cosine, (mpfr_ptr)NULL);
    apply_limited(mpfr_sinh, pair->sine, mpc_realref(at->z));
    mpfr_sqr(pair->cosine, pair->sine, MPFR_RNDN);
    mpfr_add_ui(pair->cosine, pair->cosine, 1, MPFR_RNDN);
    mpfr_sqrt(pair->cosine, pair->cosine, MPFR_RNDN);
}

static void pair_clear(hyperbolic_pair *pair) {
    mpfr_clears(pair->sine, pair->cosine, (mpfr_ptr)NULL);
}

void approximate_sinh(approximation *at) {
    hyperbolic_pair of_x;
    pair_init(&of_x, at);
    scale_cis(at->value, mpc_imagref(at->z), of_x.sine, of_x.cosine);
    pair_clear(&of_x);
}

void approximate_cosh(approximation *at) {
    hyperbolic_pair of_x;
    pair_init(&of_x, at);
    scale_cis(at->value, mpc_imagref(at->z), of_x.cosine, of_x.sine);
    pair_clear(&of_x);
}

/* (sinh x cosh x + i sin y cos y) / (sinh^2 x + cos^2 y) */
void approximate_tanh(approximation *at) {
    hyperbolic_pair of_x;
    pair_init(&of_x, at);
    mpfr_t sine, cosine, divisor;
    mpfr_inits2(mpc_get_prec(at->value), sine, cosine, divisor, (mpfr_ptr)NULL);
    mpfr_sin_cos(sine, cosine, mpc_imagref(at->z), MPFR_RNDN);
    mpfr_fmma(divisor, of_x.sine, of_x.sine, cosine, cosine, MPFR_RNDN);
    mpfr_mul(mpc_realref(at->value), of_x.sine, of_x.cosine, MPFR_RNDN);
    mpfr_mul(mpc_imagref(at->value), sine, cosine, MPFR_RNDN);
    mpc_div_fr(at->value, at->value, divisor, MPC_RNDNN);
    mpfr_clears(sine, cosine, divisor, (mpfr_ptr)NULL);
    pair_clear(&of_x);
}

void approximate_sin(approximation *at) {
    twin_of_odd(approximate_sinh, at);
}

/* cos(x + iy) is the conjugate of cosh(y + ix). */
void approximate_cos(approximation *at) {
    swap_parts(at->z);
    approximate_cosh(at);
    swap_parts(at->z);
    mpc_conj(at->value, at->value, MPC_RNDNN);
}

void approximate_tan(approximation *at) {
    twin_of_odd(approximate_tanh, at);
}
