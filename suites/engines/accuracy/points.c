#include "suites/engines/accuracy/points.h"

#include "core/element.h"
#include "core/text.h"

#include <float.h>
#include <math.h>

void operand_store(const dtype *type, const point *from, int operand, void *destination) {
    if (dtype_is_integer(type)) {
        element_store_bits(type, destination, (uint64_t)from->part[operand]);
        return;
    }
    for (int part = 0; part < dtype_parts(type); part++) {
        element_store_real(type, destination, part, from->part[operand * dtype_parts(type) + part]);
    }
}

void operand_load(const dtype *type, const void *source, int operand, point *to) {
    for (int part = 0; part < dtype_parts(type); part++) {
        to->part[operand * dtype_parts(type) + part] = element_load_real(type, source, part);
    }
}

char *operands_format(operand_list list, const dtype *type, const point *at) {
    const dtype *each = operand_dtype(list, type);
    text built = {0};
    for (int operand = 0; operand < list.count; operand++) {
        element value;
        char buffer[ELEMENT_TEXT_SIZE];
        operand_store(each, at, operand, &value);
        text_add(&built, "%s%s", operand > 0 ? ", " : "",
                 element_format_input(each, &value, buffer));
    }
    return text_take(&built);
}

static double grid_value(const dtype *type, double value) {
    if (fabs(value) == DBL_MAX || fabs(value) == DBL_TRUE_MIN) {
        return copysign(fabs(value) > 1 ? float_largest(type) : float_smallest(type), value);
    }
    return float_round(type, value);
}

point grid_point(const grid_axis *axis, int parts, const dtype *type, int64_t index) {
    point at = {0};
    for (int part = parts - 1; part >= 0; part--, index /= axis->count) {
        at.part[part] = grid_value(type, axis->values[index % axis->count]);
    }
    return at;
}
