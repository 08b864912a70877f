/* The real functions, for f16, bf16, f32 and f64. MPFR gives C's special values. */
#ifndef REFERENCE_REAL_FUNCTIONS_H
#define REFERENCE_REAL_FUNCTIONS_H

#include "reference/function.h"
#include "reference/real_function_list.h"

#define SPACE_AND_NAME(name, ...) " " #name
#define REAL_FUNCTION_NAMES (&(REAL_FUNCTIONS(SPACE_AND_NAME))[1])

/* Ends in {0}. */
extern const math_function real_functions[];

/* NULL, with a suggestion in `why`, if there is none. */
const math_function *real_function_find(const char *name, problem *why);

#endif
