/* The points at which an element-wise function is called: as the elements of tensors, as text, on
 * grids, and in the regions of a family. */
#ifndef SUITES_ENGINES_ACCURACY_POINTS_H
#define SUITES_ENGINES_ACCURACY_POINTS_H

#include "core/memory.h"
#include "reference/function.h"
#include "suites/case.h"

/* Copy one operand of a point to or from an element of its dtype, `type`. */
void operand_store(const dtype *type, const point *from, int operand, void *destination);
void operand_load(const dtype *type, const void *source, int operand, point *to);

/* "1-2i" or "1-2i, 3+0i", as in a table's `values`, for the caller to free. */
char *operands_format(operand_list list, const dtype *type, const point *at);

/* DBL_TRUE_MIN and DBL_MAX stand for the dtype's own. */
typedef struct grid_axis {
    const double *values;
    int64_t count;
} grid_axis;

#define GRID(values)                                                                               \
    { values, COUNT_OF(values) }

point grid_point(const grid_axis *axis, int parts, const dtype *type, int64_t index);

/* What sets one family of element-wise functions apart from another. Each has the regions
 * `special`, `ordinary` and `mixed`. */
typedef struct point_family {
    const char *name;
    const math_function *(*find)(const char *name, problem *why);
    /* How many points a grid has, or 0 for a region that is sampled. */
    int64_t (*grid_size)(const char *region, const math_function *function);
    /* The region's point at `index`, which depends on nothing but the arguments. */
    point (*region_point)(const char *region, const math_function *function, const dtype *type,
                          uint64_t seed, int64_t index);
} point_family;

#endif
