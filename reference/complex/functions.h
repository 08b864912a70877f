/* The complex functions, for c64 and c128. */
#ifndef REFERENCE_COMPLEX_FUNCTIONS_H
#define REFERENCE_COMPLEX_FUNCTIONS_H

#include "reference/function.h"

#define COMPLEX_FUNCTION_NAMES                                                                     \
    "real imag conj abs phase polar rect isnan isinf isfinite mul div pow exp log log_base log10 " \
    "sqrt sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh"

/* Ends in {0}. */
extern const math_function complex_functions[];

/* NULL, with a suggestion in `why`, if there is none. */
const math_function *complex_function_find(const char *name, problem *why);

#endif
