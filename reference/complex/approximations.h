/* The complex functions in MPFR, at a cost that does not depend on the input.
 *
 * MPC rounds each part correctly by raising its precision until it can, which takes thousands of
 * bits when the parts of z differ widely and without end for tanh of a large number. These forms
 * subtract only exact quantities, so a few roundings bound each part's relative error. Unless it
 * says otherwise, a formula needs both parts of z finite and nonzero. */
#ifndef REFERENCE_COMPLEX_APPROXIMATIONS_H
#define REFERENCE_COMPLEX_APPROXIMATIONS_H

#include "reference/function.h"

/* exponential.c */
void approximate_exp(approximation *at);
void approximate_sinh(approximation *at);
void approximate_cosh(approximation *at);
void approximate_tanh(approximation *at);
void approximate_sin(approximation *at);
void approximate_cos(approximation *at);
void approximate_tan(approximation *at);
void approximate_rect(approximation *at); /* for any input */

/* inverse.c */
void approximate_sqrt(approximation *at);
void approximate_log(approximation *at);
void approximate_log10(approximation *at);
void approximate_asin(approximation *at);
void approximate_acos(approximation *at);
void approximate_atan(approximation *at);
void approximate_asinh(approximation *at);
void approximate_acosh(approximation *at);
void approximate_atanh(approximation *at);

/* binary.c: for any z and w */
void approximate_mul(approximation *at);
void approximate_div(approximation *at);
void approximate_pow(approximation *at);
void approximate_log_base(approximation *at);

/* For any finite z, and any finite z but zero. `value` is not z. */
void complex_exp(mpc_ptr value, mpc_srcptr z);
void complex_log(mpc_ptr value, mpc_srcptr z);

static inline void swap_parts(mpc_ptr z) {
    mpfr_swap(mpc_realref(z), mpc_imagref(z));
}

/* An odd function f gives its circular or hyperbolic twin, -i f(iz), by exchanging the parts of its
 * input and of its result. */
static inline void twin_of_odd(void (*approximate)(approximation *), approximation *at) {
    swap_parts(at->z);
    approximate(at);
    swap_parts(at->z);
    swap_parts(at->value);
}

/* What standards leave open about the complex functions: each is a math_function's `qualify`. */

/* The signs that Annex G of the C standard leaves free, and the values on which its editions and
 * the Array API disagree. */
void qualify_annex_g(const math_function *function, const dtype *type, const point *at,
                     truth *known);

void qualify_rect(const math_function *function, const dtype *type, const point *at, truth *known);
void qualify_mul(const math_function *function, const dtype *type, const point *at, truth *known);
void qualify_div(const math_function *function, const dtype *type, const point *at, truth *known);
void qualify_pow(const math_function *function, const dtype *type, const point *at, truth *known);
void qualify_log_base(const math_function *function, const dtype *type, const point *at,
                      truth *known);

#endif
