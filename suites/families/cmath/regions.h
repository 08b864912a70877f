/* Named sets of inputs for the complex functions. */
#ifndef SUITES_FAMILIES_CMATH_REGIONS_H
#define SUITES_FAMILIES_CMATH_REGIONS_H

#include "reference/function.h"

#define COMPLEX_REGION_NAMES                                                                       \
    "special ordinary moderate wide diagonal unit-circle branch-points cuts overflow underflow "   \
    "exp-edges subnormal half-pi mixed numba-basic numba-pi"

typedef struct complex_region complex_region;

/* NULL if there is none. */
const complex_region *complex_region_find(const char *name);

/* How many points a grid has, or 0 for a region that is sampled. */
int64_t complex_region_size(const complex_region *region, const math_function *function);

/* The region's point at `index`, which depends on nothing but the arguments. */
point complex_region_point(const complex_region *region, const math_function *function,
                           const dtype *type, uint64_t seed, int64_t index);

#endif
