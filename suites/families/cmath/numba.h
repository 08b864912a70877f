/* The tolerance rule of Numba's tests. */
#ifndef SUITES_FAMILIES_CMATH_NUMBA_H
#define SUITES_FAMILIES_CMATH_NUMBA_H

#include "suites/engines/accuracy/judge.h"

/* The rule's limit is Numba's `ulps`, an exponent: each part may be off by
 * 2^(ulps - precision - 1) (|got| + |want|), and a NaN anywhere on both sides passes. Points that
 * Python's cmath refuses do not count. Errors are still reported in true ULPs. */
point_judge judge_as_numba;

#endif
