/* What sets one family of element-wise functions apart from another. */
#ifndef SUITES_ENGINES_ACCURACY_POINT_FAMILY_H
#define SUITES_ENGINES_ACCURACY_POINT_FAMILY_H

#include "reference/function.h"
#include "suites/family.h"

/* Each has the regions `special`, `ordinary` and `mixed`. */
typedef struct point_family {
    const char *name;
    const math_function *(*find)(const char *name, problem *why);
    /* How many points a grid has, or 0 for a region that is sampled. */
    int64_t (*grid_size)(const char *region, const math_function *function);
    point (*region_point)(const char *region, const math_function *function, const dtype *type,
                          uint64_t seed, int64_t index);
} point_family;

#endif
