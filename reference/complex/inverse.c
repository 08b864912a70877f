/* The square root, the logarithms and the inverse functions. Those for asin, acos and atanh are
 * from Kahan, "Branch Cuts for Complex Elementary Functions" (1987). */
#include "reference/complex/approximations.h"

/* Holds the square of a double. */
enum { SQUARE_BITS = 106 };

/* x^2 + y^2 - 1, rounded once. */
static void norm_less_one(mpfr_ptr value, mpc_srcptr z) {
    MPFR_DECL_INIT(x_squared, SQUARE_BITS);
    MPFR_DECL_INIT(y_squared, SQUARE_BITS);
    MPFR_DECL_INIT(minus_one, 2);
    mpfr_sqr(x_squared, mpc_realref(z), MPFR_RNDN);
    mpfr_sqr(y_squared, mpc_imagref(z), MPFR_RNDN);
    mpfr_set_si(minus_one, -1, MPFR_RNDN);
    mpfr_sum(value, (mpfr_ptr[]){x_squared, y_squared, minus_one}, 3, MPFR_RNDN);
}

void complex_log(mpc_ptr value, mpc_srcptr z) {
    mpfr_srcptr x = mpc_realref(z);
    mpfr_srcptr y = mpc_imagref(z);
    mpfr_ptr real = mpc_realref(value);
    mpfr_fmma(real, x, x, y, y, MPFR_RNDN);
    if (mpfr_get_exp(real) == 0 || mpfr_get_exp(real) == 1) {
        norm_less_one(real, z);
        mpfr_log1p(real, real, MPFR_RNDN);
    } else {
        mpfr_log(real, real, MPFR_RNDN);
    }
    mpfr_div_2ui(real, real, 1, MPFR_RNDN);
    mpfr_atan2(mpc_imagref(value), y, x, MPFR_RNDN);
}

void approximate_log(approximation *at) {
    complex_log(at->value, at->z);
}

void approximate_log10(approximation *at) {
    mpfr_t log_ten;
    mpfr_init2(log_ten, mpc_get_prec(at->value));
    mpfr_log_ui(log_ten, 10, MPFR_RNDN);
    complex_log(at->value, at->z);
    mpc_div_fr(at->value, at->value, log_ten, MPC_RNDNN);
    mpfr_clear(log_ten);
}

/* The larger part is sqrt((|z| + |x|) / 2), and the parts multiply to y / 2. */
static void square_root(mpc_ptr value, mpc_srcptr z) {
    mpfr_srcptr x = mpc_realref(z);
    mpfr_srcptr y = mpc_imagref(z);
    mpfr_ptr larger = mpfr_signbit(x) ? mpc_imagref(value) : mpc_realref(value);
    mpfr_ptr smaller = mpfr_signbit(x) ? mpc_realref(value) : mpc_imagref(value);
    mpfr_hypot(larger, x, y, MPFR_RNDN);
    (mpfr_signbit(x) ? mpfr_sub : mpfr_add)(larger, larger, x, MPFR_RNDN);
    mpfr_div_2ui(larger, larger, 1, MPFR_RNDN);
    mpfr_sqrt(larger, larger, MPFR_RNDN);
    mpfr_div(smaller, y, larger, MPFR_RNDN);
    mpfr_div_2ui(smaller, smaller, 1, MPFR_RNDN);
    mpfr_abs(mpc_realref(value), mpc_realref(value), MPFR_RNDN);
    mpfr_copysign(mpc_imagref(value), mpc_imagref(value), y, MPFR_RNDN);
}

void approximate_sqrt(approximation *at) {
    square_root(at->value, at->z);
}

/* sqrt(1 - z) and sqrt(1 + z). Their imaginary parts have opposite signs, which is why the sums of
 * products below do not cancel. */
typedef struct root_pair {
    mpc_t minus, plus;
} root_pair;

/* Also sets the imaginary part of asin z, as acos shares it. */
static void roots_init(root_pair *roots, approximation *at) {
    mpc_init2(roots->minus, mpc_get_prec(at->value));
    mpc_init2(roots->plus, mpc_get_prec(at->value));
    mpc_ui_sub(at->value, 1, at->z, MPC_RNDNN);
    square_root(roots->minus, at->value);
    mpc_add_ui(at->value, at->z, 1, MPC_RNDNN);
    square_root(roots->plus, at->value);
    mpfr_ptr imaginary = mpc_imagref(at->value);
    mpfr_fmms(imaginary, mpc_realref(roots->minus), mpc_imagref(roots->plus),
              mpc_imagref(roots->minus), mpc_realref(roots->plus), MPFR_RNDN);
    mpfr_asinh(imaginary, imaginary, MPFR_RNDN);
}

static void roots_clear(root_pair *roots) {
    mpc_clear(roots->minus);
    mpc_clear(roots->plus);
}

void approximate_asin(approximation *at) {
    root_pair roots;
    roots_init(&roots, at);
    mpfr_ptr real = mpc_realref(at->value);
    mpfr_fmms(real, mpc_realref(roots.minus), mpc_realref(roots.plus), mpc_imagref(roots.minus),
              mpc_imagref(roots.plus), MPFR_RNDN);
    mpfr_div(real, mpc_realref(at->z), real, MPFR_RNDN);
    mpfr_atan(real, real, MPFR_RNDN);
    roots_clear(&roots);
}

void approximate_acos(approximation *at) {
    root_pair roots;
    roots_init(&roots, at);
    mpfr_ptr real = mpc_realref(at->value);
    mpfr_div(real, mpc_realref(roots.minus), mpc_realref(roots.plus), MPFR_RNDN);
    mpfr_atan(real, real, MPFR_RNDN);
    mpfr_mul_2ui(real, real, 1, MPFR_RNDN);
    mpc_conj(at->value, at->value, MPC_RNDNN);
    roots_clear(&roots);
}

void approximate_asinh(approximation *at) {
    twin_of_odd(approximate_asin, at);
}

/* Whichever of i acos z and -i acos z has a positive real part. */
void approximate_acosh(approximation *at) {
    approximate_acos(at);
    mpc_mul_i(at->value, at->value, mpfr_signbit(mpc_imagref(at->z)) ? -1 : 1, MPC_RNDNN);
}

/* For x > 0: log1p(4x / ((1 - x)^2 + y^2)) / 4 + i atan2(2y, 1 - x^2 - y^2) / 2 */
void approximate_atanh(approximation *at) {
    mpfr_srcptr x = mpc_realref(at->z);
    mpfr_srcptr y = mpc_imagref(at->z);
    mpfr_ptr real = mpc_realref(at->value);
    mpfr_ptr imaginary = mpc_imagref(at->value);
    mpfr_abs(real, x, MPFR_RNDN);
    mpfr_ui_sub(imaginary, 1, real, MPFR_RNDN);
    mpfr_fmma(imaginary, imaginary, imaginary, y, y, MPFR_RNDN);
    mpfr_div(real, real, imaginary, MPFR_RNDN);
    mpfr_mul_2ui(real, real, 2, MPFR_RNDN);
    mpfr_log1p(real, real, MPFR_RNDN);
    mpfr_div_si(real, real, mpfr_signbit(x) ? -4 : 4, MPFR_RNDN);

    norm_less_one(imaginary, at->z);
    mpfr_div_si(imaginary, imaginary, -2, MPFR_RNDN);
    mpfr_atan2(imaginary, y, imaginary, MPFR_RNDN);
    mpfr_div_2ui(imaginary, imaginary, 1, MPFR_RNDN);
}

void approximate_atan(approximation *at) {
    twin_of_odd(approximate_atanh, at);
}
