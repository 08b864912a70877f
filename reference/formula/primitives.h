/* The functions that are built from steps. builtins.c names them, and defines the rest by them. */
#ifndef REFERENCE_FORMULA_PRIMITIVES_H
#define REFERENCE_FORMULA_PRIMITIVES_H

#include "reference/formula/meaning.h"

typedef struct primitive_call {
    lowering *state;
    formula_graph *graph;
    step_kind kind;
    const struct function_rule *function;
    int count;
    meaning given[4]; /* in the order of the parameters, with the defaults filled in */
} primitive_call;

typedef meaning primitive(const primitive_call *call);

primitive primitive_elementwise, primitive_floor_divide, primitive_pow, primitive_round;
primitive primitive_reduce, primitive_matmul, primitive_size, primitive_arange;
primitive primitive_broadcast, primitive_reshape, primitive_transpose, primitive_expand_dims;
primitive primitive_squeeze, primitive_concat, primitive_stack, primitive_split, primitive_flip;
primitive primitive_take, primitive_take_along, primitive_scatter_add, primitive_positions;

#endif
