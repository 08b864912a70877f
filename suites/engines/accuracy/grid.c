#include "suites/engines/accuracy/grid.h"

#include <float.h>
#include <math.h>

static double grid_value(const dtype *type, double value) {
    if (fabs(value) == DBL_MAX || fabs(value) == DBL_TRUE_MIN) {
        return copysign(fabs(value) > 1 ? float_largest(type) : float_smallest(type), value);
    }
    return float_round(type, value);
}

point grid_point(const grid *axis, int parts, const dtype *type, int64_t index) {
    point at = {0};
    for (int part = parts - 1; part >= 0; part--, index /= axis->count) {
        at.part[part] = grid_value(type, axis->values[index % axis->count]);
    }
    return at;
}
