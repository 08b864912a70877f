#include "suites/engines/fold/case.h"

#include "core/memory.h"
#include "reference/draws.h"
#include "reference/walk.h"
#include "suites/engines/fold/kinds.h"

#include <stdlib.h>

enum { STREAM_OLD_OUTPUT = 2 };

void fold_case_start(fold_case *check, const test_case *subject, fold_op op, const dtype *result,
                     uint64_t seed) {
    layout form = layout_of(subject);
    *check = (fold_case){.shape = geometry_of(&form, false), .seed = seed};
    check->output = geometry_output(&check->shape, result, case_flag(subject, "keepdims"),
                                    case_is(subject, "layout", "col"));
    if (case_has(subject, "values")) {
        size_t count = (size_t)case_element_count(subject, "values");
        check->values = memory_array(count + 1, subject->type->size);
        case_elements(subject, "values", subject->type, check->values);
        check->data = source_of_values(check->values, op, &check->shape);
    } else {
        check->data = kind_source(case_text(subject, "data"), op, result, &check->shape, seed);
    }
}

void fold_case_end(fold_case *check) {
    free(check->values);
}

scalar fold_case_old_output(const fold_case *check, int64_t position, int part) {
    uint64_t word = draws_at(check->seed, STREAM_OLD_OUTPUT, (uint64_t)position).word[part];
    if (fold_op_selects(check->data.op) && word >> 63 != 0) {
        return source_champion(&check->data);
    }
    uint64_t odd = 3 + 2 * (word % 4);
    if (dtype_is_integer(check->output.type)) {
        return (scalar){.bits = odd};
    }
    return (scalar){.real = check->data.op == FOLD_PRODUCT ? 2 * (part == 0) : (double)odd};
}

void fold_row_start(fold_row *subject, const fold_case *check) {
    const source *data = subject->data;
    fold_start(&subject->truth, data->op, data->type);
    for (int i = 0; i < subject->mark_count; i++) {
        const mark *planted = &subject->marks[i];
        fold_add(&subject->truth, &planted->value, &(scalar){0}, 1, planted->index);
    }
    subject->start[0] = subject->start[1] = (scalar){0};
    if (!fold_case_has_start(check)) {
        return;
    }
    for (int part = 0; part < dtype_parts(data->type); part++) {
        subject->start[part] =
            check->has_init
                ? scalar_load(check->output.type, &check->init, part)
                : fold_case_old_output(check, view_position(&check->output, subject->output), part);
    }
    fold_add(&subject->truth, &subject->start[0], &subject->start[1], 1, check->shape.length);
}

void fold_row_gather(const fold_row *subject, int64_t first, int64_t end, fold *truth) {
    const source *data = subject->data;
    int64_t rows[BATCH_SIZE];
    int64_t places[BATCH_SIZE];
    scalar values[2][BATCH_SIZE];
    walk_positions(&data->shape->row_of_output, subject->output, 1, rows);
    for (int i = 1; i < BATCH_SIZE && i < end - first; i++) {
        rows[i] = rows[0];
    }
    for (int64_t index = first; index < end; index += BATCH_SIZE) {
        int count = end - index < BATCH_SIZE ? (int)(end - index) : BATCH_SIZE;
        walk_positions(&data->shape->place_of_index, index, count, places);
        for (int part = 0; part < dtype_parts(data->type); part++) {
            kind_make(data, rows, places, count, part, values[part]);
        }
        fold_add(truth, values[0], values[1], count, index);
    }
}

void fold_rows_make_short(const source *data, int64_t first_output, int count,
                          scalar values[2][BATCH_SIZE]) {
    int length = (int)data->shape->length;
    int64_t numbers[BATCH_SIZE];
    int64_t rows[BATCH_SIZE];
    int64_t places[BATCH_SIZE];
    walk_positions(&data->shape->row_of_output, first_output, count, numbers);
    walk_positions(&data->shape->place_of_index, 0, length, places);
    for (int index = 0; index < length; index++) {
        for (int i = 0; i < count; i++) {
            rows[i * length + index] = numbers[i];
            places[i * length + index] = places[index];
        }
    }
    for (int part = 0; part < dtype_parts(data->type); part++) {
        kind_make(data, rows, places, count * length, part, values[part]);
    }
}

element fold_row_element(const fold_row *subject, int64_t index) {
    for (int i = 0; i < subject->mark_count; i++) {
        if (subject->marks[i].index == index) {
            element value = {0};
            scalars_store(subject->data->type, &value, 0, &subject->marks[i].value, 1);
            return value;
        }
    }
    return source_element(subject->data, subject->output, index);
}
