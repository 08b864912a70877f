#include "suites/engines/fold/source.h"

#include <math.h>

source source_from(source_maker *make, fold_op op, const geometry *shape) {
    const dtype *type = shape->form.input.type;
    return (source){.make = make,
                    .type = type,
                    .op = op,
                    .shape = shape,
                    .lowest = scalar_lowest(type),
                    .highest = scalar_highest(type),
                    .grain = 1};
}

static scalar given(const source *data, spot at) {
    int64_t logical = view_position(&data->shape->logical_of_row, at.row) +
                      view_position(&data->shape->logical_of_place, at.place);
    const char *value = (const char *)data->values + (size_t)logical * data->type->size;
    return scalar_load(data->type, value, at.part);
}

source source_of_values(const void *values, fold_op op, const geometry *shape) {
    source data = source_from(given, op, shape);
    data.values = values;
    const dtype *real = data.type->component;
    int64_t count = dtype_is_integer(real) ? 0 : view_count(&shape->form.input);
    data.grain = INFINITY;
    for (int64_t i = 0; i < count * dtype_parts(data.type); i++) {
        double value = element_load_real(real, (const char *)values + (size_t)i * real->size, 0);
        data.grain = fmin(data.grain, real_grain(value));
    }
    return data;
}

static scalar identity(const source *data, spot at) {
    return (scalar){.real = data->op == FOLD_PRODUCT && at.part == 0};
}

source source_of_identity(fold_op op, const geometry *shape) {
    source data = source_from(identity, op, shape);
    data.all_alike = true;
    return data;
}

const dtype *source_accumulator(const dtype *result) {
    bool is_short = result->kind == KIND_FLOAT && result->size < 4;
    return is_short ? &dtypes[DTYPE_F32] : result->component;
}

element source_element(const source *data, int64_t output, int64_t index) {
    spot at = {.row = view_position(&data->shape->row_of_output, output),
               .place = view_position(&data->shape->place_of_index, index)};
    element value = {0};
    for (; at.part < dtype_parts(data->type); at.part++) {
        scalar made = data->make(data, at);
        scalars_store(data->type, &value, at.part, &made, 1);
    }
    return value;
}

scalar source_champion(const source *data) {
    bool least = data->op == FOLD_MIN;
    if (dtype_is_integer(data->type)) {
        return (scalar){.bits = least ? data->lowest.bits + 1 : data->highest.bits - 1};
    }
    return (scalar){.real = (least ? -4 : 4) * real_power(MODERATE_EXPONENT)};
}

element source_spoiler(const source *data) {
    bool least = data->op == FOLD_MIN;
    scalar value = {.real = NAN};
    if (dtype_is_integer(data->type)) {
        scalar limit = least ? data->lowest : data->highest;
        value = fold_op_selects(data->op) ? limit : (scalar){.bits = UINT64_C(0x5B3D97C1A7E9355B)};
    } else if (fold_op_selects(data->op)) {
        value.real = least ? -INFINITY : INFINITY;
    }
    element spoiler = {0};
    for (int part = 0; part < dtype_parts(data->type); part++) {
        scalars_store(data->type, &spoiler, part, &value, 1);
    }
    return spoiler;
}
