/* Named sets of inputs for the real functions, as a point_family has them. */
#ifndef SUITES_FAMILIES_RMATH_REGIONS_H
#define SUITES_FAMILIES_RMATH_REGIONS_H

#include "reference/function.h"

#define REAL_REGION_NAMES                                                                          \
    "special ordinary moderate wide near-one half-pi exp-edges extremes mixed round"

int64_t real_grid_size(const char *region, const math_function *function);
point real_region_point(const char *region, const math_function *function, const dtype *type,
                        uint64_t seed, int64_t index);

#endif
