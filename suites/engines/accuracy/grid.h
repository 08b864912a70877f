/* Every combination of some values, as points. */
#ifndef SUITES_ENGINES_ACCURACY_GRID_H
#define SUITES_ENGINES_ACCURACY_GRID_H

#include "core/memory.h"
#include "reference/function.h"

/* DBL_TRUE_MIN and DBL_MAX stand for the dtype's own. */
typedef struct grid {
    const double *values;
    int64_t count;
} grid;

#define GRID(values)                                                                               \
    { values, COUNT_OF(values) }

point grid_point(const grid *axis, int parts, const dtype *type, int64_t index);

#endif
