/* The complex functions in MPFR, at a cost that does not depend on the input.
 *
 * MPC rounds each part correctly by raising its precision until it can, which takes thousands of
 * bits when the parts of z differ widely and without end for tanh of a large number. These forms
 * subtract only exact quantities, so a few roundings bound each part's relative error. Unless it
 * says otherwise, a formula needs both parts of z finite and nonzero. */
#ifndef REFERENCE_COMPLEX_FORMULAS_H
#define REFERENCE_COMPLEX_FORMULAS_H

#include "reference/function.h"

/* exponential.c */
void formula_exp(estimate *at);
void formula_sinh(estimate *at);
void formula_cosh(estimate *at);
void formula_tanh(estimate *at);
void formula_sin(estimate *at);
void formula_cos(estimate *at);
void formula_tan(estimate *at);
void formula_rect(estimate *at); /* for any input */

/* inverse.c */
void formula_sqrt(estimate *at);
void formula_log(estimate *at);
void formula_log10(estimate *at);
void formula_asin(estimate *at);
void formula_acos(estimate *at);
void formula_atan(estimate *at);
void formula_asinh(estimate *at);
void formula_acosh(estimate *at);
void formula_atanh(estimate *at);

/* binary.c: for any z and w */
void formula_mul(estimate *at);
void formula_div(estimate *at);
void formula_pow(estimate *at);
void formula_log_base(estimate *at);

/* For any finite z, and any finite z but zero. `value` is not z. */
void complex_exp(mpc_ptr value, mpc_srcptr z);
void complex_log(mpc_ptr value, mpc_srcptr z);

static inline void swap_parts(mpc_ptr z) {
    mpfr_swap(mpc_realref(z), mpc_imagref(z));
}

/* An odd function f gives its circular or hyperbolic twin, -i f(iz), by exchanging the parts of its
 * input and of its result. */
static inline void twin_of_odd(void (*formula)(estimate *), estimate *at) {
    swap_parts(at->z);
    formula(at);
    swap_parts(at->z);
    swap_parts(at->value);
}

#endif
