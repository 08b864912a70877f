#include "reference/formula/meaning.h"

#include "core/memory.h"
#include "reference/formula/shaping.h"

#include <stdlib.h>
#include <string.h>

void *lowering_array(lowering *state, size_t count, size_t size) {
    state->owned = memory_grow(state->owned, state->owned_count, sizeof *state->owned);
    return state->owned[state->owned_count++] = memory_array(count, size);
}

void lowering_free(lowering *state) {
    for (size_t i = 0; i < state->owned_count; i++) {
        free(state->owned[i]);
    }
    free(state->owned);
}

meaning *lowering_items(lowering *state, int count) {
    return lowering_array(state, (size_t)count + 1, sizeof(meaning));
}

void lowering_bind(lowering *state, const char *name, meaning value) {
    name_binding *made = lowering_array(state, 1, sizeof *made);
    *made = (name_binding){name, value, state->names};
    state->names = made;
}

const name_binding *lowering_find(const lowering *state, const char *name) {
    const name_binding *found = state->names;
    while (found != NULL && strcmp(found->name, name) != 0) {
        found = found->earlier;
    }
    return found;
}

graph_step *meaning_as_tensor(lowering *state, meaning value) {
    static const char *const kinds[] = {[MEANING_NONE] = "None",
                                        [MEANING_TUPLE] = "a list",
                                        [MEANING_DTYPE] = "a dtype",
                                        [MEANING_ELLIPSIS] = "'...'"};
    return value.kind == MEANING_TENSOR
               ? value.tensor
               : graph_refuse(state->graph, "%s cannot stand here; use a tensor or a number",
                              kinds[value.kind]);
}

step_shape meaning_as_shape(lowering *state, meaning value, int *inferred) {
    const meaning *items = value.kind == MEANING_TUPLE ? value.items : &value;
    step_shape shape = {0};
    for (int i = 0; i < (value.kind == MEANING_TUPLE ? value.count : 1); i++) {
        axis_size size = state->batch;
        if (items[i].kind != MEANING_ELLIPSIS) {
            const graph_step *number = meaning_as_tensor(state, items[i]);
            if (inferred != NULL && *inferred < 0 && number->origin == 0 && number->number == -1 &&
                i < FORMULA_RANK_MAX) {
                *inferred = i;
                size = AXIS_OF_ONE;
            } else {
                size = step_as_size(state->graph, number, "an extent");
            }
        }
        shape_append(state->graph, &shape, size);
    }
    return shape;
}
