#include "reference/complex/functions.h"

#include "reference/complex/approximations.h"

static void real_part(approximation *at) {
    mpc_real(mpc_realref(at->value), at->z, MPFR_RNDN);
}

static void imaginary_part(approximation *at) {
    mpc_imag(mpc_realref(at->value), at->z, MPFR_RNDN);
}

static void conjugate(approximation *at) {
    mpc_conj(at->value, at->z, MPC_RNDNN);
}

static void modulus(approximation *at) {
    mpc_abs(mpc_realref(at->value), at->z, MPFR_RNDN);
}

static void phase(approximation *at) {
    mpc_arg(mpc_realref(at->value), at->z, MPFR_RNDN);
}

static void polar(approximation *at) {
    modulus(at);
    mpc_arg(mpc_imagref(at->value), at->z, MPFR_RNDN);
}

static void has_nan(approximation *at) {
    bool found = mpfr_nan_p(mpc_realref(at->z)) || mpfr_nan_p(mpc_imagref(at->z));
    mpc_set_ui(at->value, found, MPC_RNDNN);
}

static void has_infinity(approximation *at) {
    bool found = mpfr_inf_p(mpc_realref(at->z)) || mpfr_inf_p(mpc_imagref(at->z));
    mpc_set_ui(at->value, found, MPC_RNDNN);
}

static void is_finite(approximation *at) {
    bool finite = mpfr_number_p(mpc_realref(at->z)) && mpfr_number_p(mpc_imagref(at->z));
    mpc_set_ui(at->value, finite, MPC_RNDNN);
}

const math_function complex_functions[] = {
    {"real", {1, OPERAND_WHOLE}, {1, OPERAND_COMPONENT}, real_part, .accuracy = ACCURACY_EXACT},
    {"imag",
     {1, OPERAND_WHOLE},
     {1, OPERAND_COMPONENT},
     imaginary_part,
     .accuracy = ACCURACY_EXACT},
    {"conj", {1, OPERAND_WHOLE}, {1, OPERAND_WHOLE}, conjugate, .accuracy = ACCURACY_EXACT},
    {"abs", {1, OPERAND_WHOLE}, {1, OPERAND_COMPONENT}, .approximate = modulus},
    {"phase", {1, OPERAND_WHOLE}, {1, OPERAND_COMPONENT}, .approximate = phase},
    {"polar", {1, OPERAND_WHOLE}, {2, OPERAND_COMPONENT}, .approximate = polar},
    {"rect", {2, OPERAND_COMPONENT}, {1, OPERAND_WHOLE}, approximate_rect, .qualify = qualify_rect},
    {"isnan", {1, OPERAND_WHOLE}, {1, OPERAND_FLAG}, has_nan, .accuracy = ACCURACY_EXACT},
    {"isinf", {1, OPERAND_WHOLE}, {1, OPERAND_FLAG}, has_infinity, .accuracy = ACCURACY_EXACT},
    {"isfinite", {1, OPERAND_WHOLE}, {1, OPERAND_FLAG}, is_finite, .accuracy = ACCURACY_EXACT},
    {"mul",
     {2, OPERAND_WHOLE},
     {1, OPERAND_WHOLE},
     approximate_mul,
     .qualify = qualify_mul,
     .accuracy = ACCURACY_NORM},
    {"div",
     {2, OPERAND_WHOLE},
     {1, OPERAND_WHOLE},
     approximate_div,
     .qualify = qualify_div,
     .accuracy = ACCURACY_NORM},
    {"pow",
     {2, OPERAND_WHOLE},
     {1, OPERAND_WHOLE},
     approximate_pow,
     .qualify = qualify_pow,
     .accuracy = ACCURACY_NORM},
    {"log_base",
     {2, OPERAND_WHOLE},
     {1, OPERAND_WHOLE},
     approximate_log_base,
     .qualify = qualify_log_base,
     .accuracy = ACCURACY_NORM},
    {"exp",
     {1, OPERAND_WHOLE},
     {1, OPERAND_WHOLE},
     approximate_exp,
     mpc_exp,
     .qualify = qualify_annex_g},
    {"log",
     {1, OPERAND_WHOLE},
     {1, OPERAND_WHOLE},
     approximate_log,
     mpc_log,
     .qualify = qualify_annex_g},
    {"log10",
     {1, OPERAND_WHOLE},
     {1, OPERAND_WHOLE},
     approximate_log10,
     mpc_log10,
     .qualify = qualify_annex_g},
    {"sqrt",
     {1, OPERAND_WHOLE},
     {1, OPERAND_WHOLE},
     approximate_sqrt,
     mpc_sqrt,
     .qualify = qualify_annex_g},
    {"sin",
     {1, OPERAND_WHOLE},
     {1, OPERAND_WHOLE},
     approximate_sin,
     mpc_sin,
     .qualify = qualify_annex_g},
    {"cos",
     {1, OPERAND_WHOLE},
     {1, OPERAND_WHOLE},
     approximate_cos,
     mpc_cos,
     .qualify = qualify_annex_g},
    {"tan",
     {1, OPERAND_WHOLE},
     {1, OPERAND_WHOLE},
     approximate_tan,
     mpc_tan,
     .qualify = qualify_annex_g},
    {"sinh",
     {1, OPERAND_WHOLE},
     {1, OPERAND_WHOLE},
     approximate_sinh,
     mpc_sinh,
     .qualify = qualify_annex_g},
    {"cosh",
     {1, OPERAND_WHOLE},
     {1, OPERAND_WHOLE},
     approximate_cosh,
     mpc_cosh,
     .qualify = qualify_annex_g},
    {"tanh",
     {1, OPERAND_WHOLE},
     {1, OPERAND_WHOLE},
     approximate_tanh,
     mpc_tanh,
     .qualify = qualify_annex_g},
    {"asin",
     {1, OPERAND_WHOLE},
     {1, OPERAND_WHOLE},
     approximate_asin,
     mpc_asin,
     .qualify = qualify_annex_g},
    {"acos",
     {1, OPERAND_WHOLE},
     {1, OPERAND_WHOLE},
     approximate_acos,
     mpc_acos,
     .qualify = qualify_annex_g},
    {"atan",
     {1, OPERAND_WHOLE},
     {1, OPERAND_WHOLE},
     approximate_atan,
     mpc_atan,
     .qualify = qualify_annex_g},
    {"asinh",
     {1, OPERAND_WHOLE},
     {1, OPERAND_WHOLE},
     approximate_asinh,
     mpc_asinh,
     .qualify = qualify_annex_g},
    {"acosh",
     {1, OPERAND_WHOLE},
     {1, OPERAND_WHOLE},
     approximate_acosh,
     mpc_acosh,
     .qualify = qualify_annex_g},
    {"atanh",
     {1, OPERAND_WHOLE},
     {1, OPERAND_WHOLE},
     approximate_atanh,
     mpc_atanh,
     .qualify = qualify_annex_g},
    {0},
};

const math_function *complex_function_find(const char *name, problem *why) {
    return function_find(complex_functions, COMPLEX_FUNCTION_NAMES, name, why);
}
