/* The real functions, for f16, bf16, f32 and f64. MPFR gives C's special values. */
#ifndef REFERENCE_REAL_FUNCTIONS_H
#define REFERENCE_REAL_FUNCTIONS_H

#include "reference/function.h"

#define REAL_FUNCTION_NAMES                                                                        \
    "exp expm1 log log1p log2 log10 sin cos tan asin acos atan sinh cosh "                         \
    "tanh asinh acosh atanh sqrt cbrt atan2 hypot pow divide"

/* Ends in {0}. */
extern const math_function real_functions[];

/* NULL, with a suggestion in `why`, if there is none. */
const math_function *real_function_find(const char *name, problem *why);

#endif
