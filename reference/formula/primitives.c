#include "reference/formula/primitives.h"

#include "reference/formula/functions.h"
#include "reference/formula/shaping.h"

#include <inttypes.h>

static graph_step *tensor_at(const primitive_call *call, int parameter) {
    return meaning_as_tensor(call->state, call->given[parameter]);
}

/* The ranks of a formula's values must not change from case to case. */
static int64_t plain_number(const primitive_call *call, meaning value, const char *what) {
    const graph_step *number = meaning_as_tensor(call->state, value);
    if (!number->is_constant || number->origin != 0) {
        graph_refuse(call->graph, "%s must be a plain number%s", what,
                     call->kind == STEP_MAX ? "; maximum and minimum compare two tensors" : "");
    }
    return step_as_whole(call->graph, number, what);
}

static int axis_among(const primitive_call *call, meaning value, int rank) {
    int64_t axis = plain_number(call, value, "an axis");
    if (rank == 0) {
        graph_refuse(call->graph, "a single number has no axis; give a tensor");
    } else if (axis < -rank || axis >= rank) {
        graph_refuse(call->graph,
                     "there is no axis %" PRId64 "; use %d to %d, and count '...' as one axis",
                     axis, -rank, rank - 1);
    }
    axis += axis < 0 ? rank : 0;
    return axis >= 0 && axis < rank ? (int)axis : 0;
}

/* A bit for each axis of a tuple, for one axis, or for all if None is given. */
static unsigned axes_among(const primitive_call *call, meaning value, int rank) {
    if (value.kind != MEANING_TUPLE) {
        return value.kind == MEANING_NONE ? (1U << rank) - 1 : 1U << axis_among(call, value, rank);
    }
    unsigned axes = 0;
    for (int i = 0; i < value.count; i++) {
        axes |= 1U << axis_among(call, value.items[i], rank);
    }
    if (__builtin_popcount(axes) != value.count) {
        graph_refuse(call->graph, "an axis is given twice; name each once");
    }
    return axes;
}

static graph_step *apply_function(formula_graph *graph, const char *name, graph_step *operand) {
    return step_elementwise(graph, (graph_step){.kind = STEP_FUNCTION,
                                                .operands = {operand},
                                                .function = function_rule_find(name)});
}

static graph_step *floor_divide(formula_graph *graph, graph_step *left, graph_step *right) {
    return left->is_integer && right->is_integer
               ? step_binary(graph, STEP_FLOOR_DIVIDE, left, right)
               : apply_function(graph, "floor", step_binary(graph, STEP_DIVIDE, left, right));
}

meaning primitive_elementwise(const primitive_call *call) {
    graph_step wanted = {.kind = call->kind, .function = call->function};
    for (int i = 0; i < call->count; i++) {
        wanted.operands[i] = tensor_at(call, i);
    }
    const graph_step *first = wanted.operands[0];
    if (first != NULL && first->kind == STEP_DIVIDE && call->kind == STEP_FUNCTION &&
        call->function->plain == floor) {
        return meaning_of(floor_divide(call->graph, first->operands[0], first->operands[1]));
    }
    return meaning_of(step_elementwise(call->graph, wanted));
}

meaning primitive_floor_divide(const primitive_call *call) {
    return meaning_of(floor_divide(call->graph, tensor_at(call, 0), tensor_at(call, 1)));
}

static graph_step *whole_power(formula_graph *graph, graph_step *base, int exponent) {
    if (exponent == 1) {
        return base;
    }
    graph_step *root = whole_power(graph, base, exponent / 2);
    graph_step *square = step_binary(graph, STEP_MULTIPLY, root, root);
    return exponent % 2 == 1 ? step_binary(graph, STEP_MULTIPLY, square, base) : square;
}

meaning primitive_pow(const primitive_call *call) {
    formula_graph *graph = call->graph;
    graph_step *base = tensor_at(call, 0);
    graph_step *exponent = tensor_at(call, 1);
    double power = step_is_known(graph, exponent) ? exponent->number : 0;
    if (fabs(power) == 0.5) {
        return meaning_of(apply_function(graph, power > 0 ? "sqrt" : "rsqrt", base));
    }
    /* A kernel that gets the exponent as an attribute calls pow, whatever its value. */
    bool is_size = base->is_constant && base->is_integer;
    if (power == 0 || fabs(power) > 64 || !exponent->is_integer ||
        (exponent->origin != 0 && !is_size)) {
        return meaning_of(step_binary(graph, STEP_POW, base, exponent));
    }
    graph_step *product = whole_power(graph, base, (int)fabs(power));
    if (product->is_constant && exponent->origin != 0) {
        product = step_constant(graph, product->number,
                                product->origin | exponent->origin | FROM_ARITHMETIC);
    }
    return meaning_of(
        power > 0 ? product : step_binary(graph, STEP_DIVIDE, step_constant(graph, 1, 0), product));
}

meaning primitive_round(const primitive_call *call) {
    graph_step *operand = tensor_at(call, 0);
    const dtype *type = call->given[1].type;
    if (call->given[1].kind == MEANING_NONE) {
        return meaning_of(apply_function(call->graph, "rint", operand));
    }
    if (call->given[1].kind != MEANING_DTYPE || type->kind == KIND_COMPLEX) {
        return meaning_of(graph_refuse(
            call->graph, "rounding needs a real dtype, such as bf16, or `dtype` for the case's"));
    }
    if (dtype_is_integer(type)) {
        return meaning_of(operand->is_integer ? operand
                                              : apply_function(call->graph, "trunc", operand));
    }
    return meaning_of(step_elementwise(
        call->graph, (graph_step){.kind = STEP_ROUND, .operands = {operand}, .type = type}));
}

meaning primitive_reduce(const primitive_call *call) {
    graph_step *operand = tensor_at(call, 0);
    int rank = operand->shape.rank;
    bool is_scan = call->kind == STEP_CUMSUM;
    unsigned axes = is_scan ? 1U << axis_among(call, call->given[1], rank)
                            : axes_among(call, call->given[1], rank);
    bool keeps = is_scan || plain_number(call, call->given[2], "keepdims") != 0;
    if (call->graph->failed) {
        return meaning_of(operand);
    }
    graph_step *reduced = step_reduce(call->graph, call->kind, operand, axes);
    return meaning_of(keeps ? reduced : step_drop_axes(call->graph, reduced, axes));
}

meaning primitive_matmul(const primitive_call *call) {
    return meaning_of(step_matmul(call->graph, tensor_at(call, 0), tensor_at(call, 1)));
}

meaning primitive_size(const primitive_call *call) {
    const step_shape *shape = &tensor_at(call, 0)->shape;
    unsigned axes = axes_among(call, call->given[1], shape->rank);
    graph_step *size = NULL;
    for (int axis = 0; axis < shape->rank; axis++) {
        if (axes >> axis & 1) {
            graph_step *extent = step_of_size(call->graph, shape->axes[axis]);
            size = size != NULL ? step_binary(call->graph, STEP_MULTIPLY, size, extent) : extent;
        }
    }
    return meaning_of(size != NULL ? size : step_constant(call->graph, 1, 0));
}

meaning primitive_arange(const primitive_call *call) {
    formula_graph *graph = call->graph;
    bool has_start = call->given[1].kind != MEANING_NONE;
    graph_step *start = has_start ? tensor_at(call, 0) : step_constant(graph, 0, 0);
    graph_step *stop = tensor_at(call, has_start);
    graph_step *stride = tensor_at(call, 2);
    int64_t first = step_as_whole(graph, start, "the start of arange");
    int64_t end = step_as_whole(graph, stop, "the end of arange");
    int64_t by = step_as_whole(graph, stride, "the step of arange");
    if (by == 0) {
        return meaning_of(graph_refuse(graph, "the step of arange must not be 0"));
    }
    bool is_plain = first == 0 && by == 1 && (start->origin | stride->origin) == 0;
    uint64_t origin = start->origin | stop->origin | stride->origin;
    int64_t count = (end - first + by + (by < 0 ? 1 : -1)) / by;
    graph_step *length = step_constant(graph, count > 0 ? (double)count : 0,
                                       is_plain || origin == 0 ? origin : origin | FROM_ARITHMETIC);
    graph_step *range = step_arange(graph, step_as_size(graph, length, "the length of arange"));
    return meaning_of(is_plain ? range
                               : step_binary(graph, STEP_ADD, start,
                                             step_binary(graph, STEP_MULTIPLY, range, stride)));
}

meaning primitive_positions(const primitive_call *call) {
    const step_shape *shape = &tensor_at(call, 0)->shape;
    int axis = axis_among(call, call->given[1], shape->rank);
    graph_step *range = step_arange(call->graph, shape->axes[axis]);
    return meaning_of(call->graph->failed
                          ? range
                          : step_insert_axes(call->graph, range, 1, shape->rank - axis - 1));
}

meaning primitive_broadcast(const primitive_call *call) {
    graph_step *operand = tensor_at(call, 0);
    step_shape shape = meaning_as_shape(call->state, call->given[1], NULL);
    step_shape both;
    if (!shapes_broadcast(&shape, &operand->shape, &both)) {
        return meaning_of(graph_refuse(
            call->graph, "the shape %s does not broadcast to %s; add an axis as in v[..., None]",
            shape_describe(call->graph, &operand->shape).text,
            shape_describe(call->graph, &shape).text));
    }
    return meaning_of(step_broadcast(call->graph, operand, &both));
}

meaning primitive_reshape(const primitive_call *call) {
    int inferred = -1;
    step_shape shape = meaning_as_shape(call->state, call->given[1], &inferred);
    return meaning_of(step_reshape(call->graph, tensor_at(call, 0), shape, inferred));
}

meaning primitive_transpose(const primitive_call *call) {
    graph_step *operand = tensor_at(call, 0);
    int rank = operand->shape.rank;
    meaning axes = call->given[1];
    if (axes.kind == MEANING_NONE) {
        return meaning_of(rank < 2 ? operand
                                   : step_swap_axes(call->graph, operand, rank - 2, rank - 1));
    }
    if (axes.kind != MEANING_TUPLE || (axes.count != rank && axes.count != 2)) {
        return meaning_of(graph_refuse(
            call->graph, "give two axes to swap, or all %d axes in their new order", rank));
    }
    int order[FORMULA_RANK_MAX] = {0};
    axes_among(call, axes, rank);
    for (int i = 0; i < axes.count; i++) {
        order[i] = axis_among(call, axes.items[i], rank);
    }
    return meaning_of(axes.count == 2 ? step_swap_axes(call->graph, operand, order[0], order[1])
                                      : step_arrange(call->graph, operand, rank, order));
}

meaning primitive_expand_dims(const primitive_call *call) {
    graph_step *operand = tensor_at(call, 0);
    int axis = axis_among(call, call->given[1], operand->shape.rank + 1);
    return meaning_of(step_insert_axes(call->graph, operand, axis, 1));
}

meaning primitive_squeeze(const primitive_call *call) {
    graph_step *operand = tensor_at(call, 0);
    int axis = axis_among(call, call->given[1], operand->shape.rank);
    if (!axes_agree(operand->shape.axes[axis], AXIS_OF_ONE)) {
        graph_refuse(call->graph, "axis %d of the shape %s does not have extent 1; name another",
                     axis, shape_describe(call->graph, &operand->shape).text);
    }
    return meaning_of(step_drop_axes(call->graph, operand, 1U << axis));
}

/* Parts of a lower rank gain leading axes, as in broadcasting. */
static meaning join(const primitive_call *call, bool on_new_axis) {
    meaning parts = call->given[0];
    if (parts.kind != MEANING_TUPLE || parts.count == 0) {
        return meaning_of(graph_refuse(call->graph, "give the tensors to join, as in [a, b]"));
    }
    int rank = 0;
    for (int i = 0; i < parts.count; i++) {
        int own = meaning_as_tensor(call->state, parts.items[i])->shape.rank;
        rank = own > rank ? own : rank;
    }
    int axis = axis_among(call, call->given[1], rank + on_new_axis);
    graph_step *joined = call->graph->steps[0];
    for (int i = 0; i < parts.count && !call->graph->failed; i++) {
        graph_step *part = parts.items[i].tensor;
        part = step_insert_axes(call->graph, part, 0, rank - part->shape.rank);
        part = step_insert_axes(call->graph, part, axis, on_new_axis);
        joined =
            i == 0 || call->graph->failed ? part : step_concat(call->graph, joined, part, axis);
    }
    return meaning_of(joined);
}

meaning primitive_concat(const primitive_call *call) {
    return join(call, false);
}

meaning primitive_stack(const primitive_call *call) {
    return join(call, true);
}

meaning primitive_split(const primitive_call *call) {
    enum { PARTS_MAX = 64 };
    formula_graph *graph = call->graph;
    graph_step *operand = tensor_at(call, 0);
    int64_t count = plain_number(call, call->given[1], "the number of parts");
    int axis = axis_among(call, call->given[2], operand->shape.rank);
    if (count < 1 || count > PARTS_MAX) {
        return meaning_of(graph_refuse(graph, "split into 1 to %d parts", PARTS_MAX));
    }
    graph_step *length = step_binary(
        graph, STEP_DIVIDE, step_of_size(graph, operand->shape.axes[axis]), tensor_at(call, 1));
    step_as_whole(graph, length, "the length of each part");
    meaning *parts = lowering_items(call->state, (int)count);
    graph_step *start = NULL;
    for (int i = 0; i < count; i++) {
        graph_step *stop =
            step_binary(graph, STEP_MULTIPLY, length, step_constant(graph, i + 1, 0));
        parts[i] = meaning_of(step_slice(graph, operand, axis, start, stop, NULL));
        start = stop;
    }
    return (meaning){.kind = MEANING_TUPLE, .count = (int)count, .items = parts};
}

meaning primitive_flip(const primitive_call *call) {
    graph_step *operand = tensor_at(call, 0);
    int axis = axis_among(call, call->given[1], operand->shape.rank);
    return meaning_of(
        step_slice(call->graph, operand, axis, NULL, NULL, step_constant(call->graph, -1, 0)));
}

meaning primitive_take(const primitive_call *call) {
    graph_step *operand = tensor_at(call, 0);
    graph_step *indices = tensor_at(call, 1);
    int axis = axis_among(call, call->given[2], operand->shape.rank);
    return meaning_of(call->graph->failed ? operand
                                          : step_take(call->graph, operand, indices, axis));
}

meaning primitive_take_along(const primitive_call *call) {
    graph_step *operand = tensor_at(call, 0);
    graph_step *indices = tensor_at(call, 1);
    int axis = axis_among(call, call->given[2], operand->shape.rank);
    return meaning_of(call->graph->failed ? operand
                                          : step_take_along(call->graph, operand, indices, axis));
}

/* The last axis, unless the terms show that a list of indices runs along another. */
static int scattered_axis(const graph_step *base, const graph_step *indices,
                          const graph_step *terms) {
    int rank = base->shape.rank;
    for (int axis = rank - 1; axis >= 0 && indices->shape.rank == 1 && terms->shape.rank == rank;
         axis--) {
        uint64_t origin = indices->shape.axes[0].origin;
        if (terms->shape.axes[axis].origin == origin && base->shape.axes[axis].origin != origin) {
            return axis;
        }
    }
    return rank - 1;
}

meaning primitive_scatter_add(const primitive_call *call) {
    graph_step *base = tensor_at(call, 0);
    graph_step *indices = tensor_at(call, 1);
    graph_step *terms = tensor_at(call, 2);
    if (base->shape.rank == 0) {
        graph_refuse(call->graph, "scatter_add needs a tensor to add to; start from zeros((m, d))");
    }
    int axis = call->given[3].kind == MEANING_NONE
                   ? scattered_axis(base, indices, terms)
                   : axis_among(call, call->given[3], base->shape.rank);
    return meaning_of(
        call->graph->failed ? base : step_scatter_add(call->graph, base, indices, terms, axis));
}
