#include "reference/real_functions.h"

static void unary(estimate *at) {
    at->function->of_one(mpc_realref(at->value), mpc_realref(at->z), MPFR_RNDN);
}

static void binary(estimate *at) {
    at->function->of_two(mpc_realref(at->value), mpc_realref(at->z), mpc_imagref(at->z), MPFR_RNDN);
}

const math_function real_functions[] = {
    {"exp", {1, OPERAND_WHOLE}, {1, OPERAND_WHOLE}, unary, .of_one = mpfr_exp},
    {"expm1", {1, OPERAND_WHOLE}, {1, OPERAND_WHOLE}, unary, .of_one = mpfr_expm1},
    {"log", {1, OPERAND_WHOLE}, {1, OPERAND_WHOLE}, unary, .of_one = mpfr_log},
    {"log1p", {1, OPERAND_WHOLE}, {1, OPERAND_WHOLE}, unary, .of_one = mpfr_log1p},
    {"log2", {1, OPERAND_WHOLE}, {1, OPERAND_WHOLE}, unary, .of_one = mpfr_log2},
    {"log10", {1, OPERAND_WHOLE}, {1, OPERAND_WHOLE}, unary, .of_one = mpfr_log10},
    {"sin", {1, OPERAND_WHOLE}, {1, OPERAND_WHOLE}, unary, .of_one = mpfr_sin},
    {"cos", {1, OPERAND_WHOLE}, {1, OPERAND_WHOLE}, unary, .of_one = mpfr_cos},
    {"tan", {1, OPERAND_WHOLE}, {1, OPERAND_WHOLE}, unary, .of_one = mpfr_tan},
    {"asin", {1, OPERAND_WHOLE}, {1, OPERAND_WHOLE}, unary, .of_one = mpfr_asin},
    {"acos", {1, OPERAND_WHOLE}, {1, OPERAND_WHOLE}, unary, .of_one = mpfr_acos},
    {"atan", {1, OPERAND_WHOLE}, {1, OPERAND_WHOLE}, unary, .of_one = mpfr_atan},
    {"sinh", {1, OPERAND_WHOLE}, {1, OPERAND_WHOLE}, unary, .of_one = mpfr_sinh},
    {"cosh", {1, OPERAND_WHOLE}, {1, OPERAND_WHOLE}, unary, .of_one = mpfr_cosh},
    {"tanh", {1, OPERAND_WHOLE}, {1, OPERAND_WHOLE}, unary, .of_one = mpfr_tanh},
    {"asinh", {1, OPERAND_WHOLE}, {1, OPERAND_WHOLE}, unary, .of_one = mpfr_asinh},
    {"acosh", {1, OPERAND_WHOLE}, {1, OPERAND_WHOLE}, unary, .of_one = mpfr_acosh},
    {"atanh", {1, OPERAND_WHOLE}, {1, OPERAND_WHOLE}, unary, .of_one = mpfr_atanh},
    {"sqrt", {1, OPERAND_WHOLE}, {1, OPERAND_WHOLE}, unary, .of_one = mpfr_sqrt},
    {"cbrt", {1, OPERAND_WHOLE}, {1, OPERAND_WHOLE}, unary, .of_one = mpfr_cbrt},
    {"atan2", {2, OPERAND_WHOLE}, {1, OPERAND_WHOLE}, binary, .of_two = mpfr_atan2},
    {"hypot", {2, OPERAND_WHOLE}, {1, OPERAND_WHOLE}, binary, .of_two = mpfr_hypot},
    {"pow", {2, OPERAND_WHOLE}, {1, OPERAND_WHOLE}, binary, .of_two = mpfr_pow},
    {"divide", {2, OPERAND_WHOLE}, {1, OPERAND_WHOLE}, binary, .of_two = mpfr_div},
    {0},
};

const math_function *real_function_find(const char *name, problem *why) {
    return function_find(real_functions, REAL_FUNCTION_NAMES, name, why);
}
