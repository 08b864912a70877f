#include "reference/formula/shaping.h"

#include <inttypes.h>
#include <math.h>

static graph_step *refuse_rank(formula_graph *graph) {
    return graph_refuse(graph, "this has more than %d axes; merge some with reshape",
                        FORMULA_RANK_MAX);
}

void shape_append(formula_graph *graph, step_shape *shape, axis_size size) {
    if (shape->rank == FORMULA_RANK_MAX) {
        refuse_rank(graph);
    } else {
        shape->axes[shape->rank++] = size;
    }
}

static axis_size derived_size(const formula_graph *graph, int64_t extent, uint64_t origin) {
    return (axis_size){graph->is_symbolic && origin != 0 ? EXTENT_UNKNOWN : extent,
                       origin != 0 ? origin | FROM_ARITHMETIC : 0};
}

static void note_moving_along(formula_graph *graph, axis_size size) {
    graph->mixes_batch |= (size.origin & FROM_BATCH) != 0;
}

static void note_reducing(formula_graph *graph, axis_size size) {
    note_moving_along(graph, size);
    graph->reduced |= size.origin;
}

static bool is_batched(const graph_step *tensor) {
    return tensor->shape.rank > 0 && tensor->shape.axes[0].origin == FROM_BATCH;
}

graph_step *step_arrange(formula_graph *graph, graph_step *operand, int rank, const int *order) {
    step_shape shape = {.rank = rank};
    view_map view = {0};
    for (int axis = 0; axis < rank; axis++) {
        bool is_new = order[axis] == NEW_AXIS;
        shape.axes[axis] = is_new ? AXIS_OF_ONE : operand->shape.axes[order[axis]];
        view.from[axis] = is_new ? 0 : order[axis];
        view.stride[axis] = !is_new;
    }
    return step_view(graph, operand, &shape, &view);
}

graph_step *step_insert_axes(formula_graph *graph, graph_step *operand, int before, int count) {
    int order[FORMULA_RANK_MAX];
    int rank = operand->shape.rank + count;
    if (rank > FORMULA_RANK_MAX) {
        return refuse_rank(graph);
    }
    for (int axis = 0; axis < rank; axis++) {
        order[axis] = axis < before ? axis : axis < before + count ? NEW_AXIS : axis - count;
    }
    return step_arrange(graph, operand, rank, order);
}

graph_step *step_drop_axes(formula_graph *graph, graph_step *operand, unsigned axes) {
    int order[FORMULA_RANK_MAX];
    int rank = 0;
    for (int axis = 0; axis < operand->shape.rank; axis++) {
        if (!(axes >> axis & 1)) {
            order[rank++] = axis;
        }
    }
    return step_arrange(graph, operand, rank, order);
}

graph_step *step_swap_axes(formula_graph *graph, graph_step *operand, int first, int second) {
    int order[FORMULA_RANK_MAX];
    for (int axis = 0; axis < operand->shape.rank; axis++) {
        order[axis] = axis == first ? second : axis == second ? first : axis;
    }
    return step_arrange(graph, operand, operand->shape.rank, order);
}

/* Python's rule: a negative bound counts from the end, and one beyond an end stops there. */
static int64_t slice_bound(formula_graph *graph, const graph_step *bound, int64_t extent,
                           bool descends) {
    int64_t at = step_as_whole(graph, bound, "a slice's bound");
    at += at < 0 ? extent : 0;
    return at < 0 ? -descends : at >= extent ? extent - descends : at;
}

graph_step *step_slice(formula_graph *graph, graph_step *operand, int axis, const graph_step *start,
                       const graph_step *stop, const graph_step *stride) {
    if (start == NULL && stop == NULL && stride == NULL) {
        return operand;
    }
    axis_size whole = operand->shape.axes[axis];
    int64_t by = stride != NULL ? step_as_whole(graph, stride, "a slice's step") : 1;
    if (by == 0) {
        return graph_refuse(graph, "a slice's step must not be 0");
    }
    bool descends = by < 0;
    int64_t first = descends ? whole.extent - 1 : 0;
    int64_t end = descends ? -1 : whole.extent;
    first = start != NULL ? slice_bound(graph, start, whole.extent, descends) : first;
    end = stop != NULL ? slice_bound(graph, stop, whole.extent, descends) : end;
    int64_t count = (end - first + by + (descends ? 1 : -1)) / by;
    uint64_t origin = whole.origin | (start != NULL ? start->origin : 0) |
                      (stop != NULL ? stop->origin : 0) | (stride != NULL ? stride->origin : 0);

    step_shape shape = operand->shape;
    bool only_reverses = start == NULL && stop == NULL && by == -1 && origin == whole.origin;
    shape.axes[axis] = only_reverses ? whole : derived_size(graph, count > 0 ? count : 0, origin);
    view_map view = {0};
    for (int i = 0; i < shape.rank; i++) {
        view.from[i] = i;
        view.stride[i] = i == axis && count > 1 ? by : 1;
    }
    view.start[axis] = first;
    note_moving_along(graph, whole);
    return step_view(graph, operand, &shape, &view);
}

graph_step *step_pick(formula_graph *graph, graph_step *operand, int axis,
                      const graph_step *position) {
    axis_size whole = operand->shape.axes[axis];
    int64_t at = step_as_whole(graph, position, "an index");
    if (whole.extent != EXTENT_UNKNOWN && step_is_known(graph, position) &&
        (at < -whole.extent || at >= whole.extent)) {
        return graph_refuse(graph, "the index %" PRId64 " is beyond axis %d of the shape %s", at,
                            axis, shape_describe(graph, &operand->shape).text);
    }
    step_shape shape = {0};
    view_map view = {0};
    for (int i = 0; i < operand->shape.rank; i++) {
        if (i != axis) {
            view.from[shape.rank] = i;
            view.stride[shape.rank] = 1;
            shape.axes[shape.rank++] = operand->shape.axes[i];
        }
    }
    view.start[axis] = at < 0 ? at + whole.extent : at;
    note_moving_along(graph, whole);
    return step_view(graph, operand, &shape, &view);
}

/* Of the axes from `first` on. */
static double elements_of(const step_shape *shape, int first, uint64_t *origin) {
    double elements = 1;
    for (int axis = first; axis < shape->rank; axis++) {
        elements *= (double)shape->axes[axis].extent;
        *origin |= shape->axes[axis].origin;
    }
    return elements;
}

graph_step *step_reshape(formula_graph *graph, graph_step *operand, step_shape shape,
                         int inferred) {
    bool keeps_batch = is_batched(operand) && shape.rank > 0 && shape.axes[0].origin == FROM_BATCH;
    uint64_t origin = 0;
    double had = elements_of(&operand->shape, keeps_batch, &origin);
    double has = elements_of(&shape, keeps_batch, &origin);
    if (inferred >= 0) {
        double rest = has > 0 ? floor(had / has) : 0;
        shape.axes[inferred] = derived_size(graph, (int64_t)rest, origin);
        has *= rest;
    }
    if (had != has && !(graph->is_symbolic && origin != 0)) {
        return graph_refuse(graph,
                            "the shape %s cannot be reshaped to %s; the numbers of elements must "
                            "be equal",
                            shape_describe(graph, &operand->shape).text,
                            shape_describe(graph, &shape).text);
    }
    graph->mixes_batch |= (origin & FROM_BATCH) != 0;
    return graph_add(graph,
                     &(graph_step){.kind = STEP_RESHAPE, .operands = {operand}, .shape = shape});
}

static step_shape with_axis(step_shape shape, int axis, axis_size size) {
    shape.axes[axis] = size;
    return shape;
}

/* What two shapes of one rank broadcast to, apart from an axis. */
static bool broadcast_apart(const graph_step *left, const graph_step *right, int axis,
                            step_shape *both) {
    step_shape first = with_axis(left->shape, axis, AXIS_OF_ONE);
    step_shape second = with_axis(right->shape, axis, AXIS_OF_ONE);
    return first.rank == second.rank && shapes_broadcast(&first, &second, both);
}

static graph_step *stretch_apart(formula_graph *graph, graph_step *operand, step_shape shape,
                                 int axis) {
    shape.axes[axis] = operand->shape.axes[axis];
    return step_broadcast(graph, operand, &shape);
}

static graph_step *refuse_pair(formula_graph *graph, const graph_step *left,
                               const graph_step *right, const char *fault) {
    return graph_refuse(graph, "the shapes %s and %s %s", shape_describe(graph, &left->shape).text,
                        shape_describe(graph, &right->shape).text, fault);
}

graph_step *step_concat(formula_graph *graph, graph_step *left, graph_step *right, int axis) {
    step_shape shape;
    if (!broadcast_apart(left, right, axis, &shape)) {
        return refuse_pair(graph, left, right,
                           "cannot be joined; all axes but the one given by axis= must agree");
    }
    axis_size first = left->shape.axes[axis];
    axis_size second = right->shape.axes[axis];
    shape.axes[axis] =
        derived_size(graph, first.extent + second.extent, first.origin | second.origin);
    note_moving_along(graph, shape.axes[axis]);
    return graph_add(graph, &(graph_step){.kind = STEP_CONCAT,
                                          .operands = {stretch_apart(graph, left, shape, axis),
                                                       stretch_apart(graph, right, shape, axis)},
                                          .shape = shape,
                                          .axis = axis});
}

graph_step *step_arange(formula_graph *graph, axis_size size) {
    note_moving_along(graph, size);
    return graph_add(graph, &(graph_step){.kind = STEP_ARANGE, .shape = {1, {size}}});
}

graph_step *step_take_along(formula_graph *graph, graph_step *operand, graph_step *indices,
                            int axis) {
    if (indices->shape.rank == operand->shape.rank - 1) {
        indices = step_insert_axes(graph, indices, axis, 1);
    }
    step_shape shape;
    if (!broadcast_apart(operand, indices, axis, &shape)) {
        return refuse_pair(graph, operand, indices,
                           "of a tensor and its indices differ; all axes but the one given by "
                           "axis= must agree");
    }
    note_moving_along(graph, operand->shape.axes[axis]);
    return graph_add(
        graph, &(graph_step){.kind = STEP_GATHER,
                             .operands = {stretch_apart(graph, operand, shape, axis), indices},
                             .shape = with_axis(shape, axis, indices->shape.axes[axis]),
                             .axis = axis});
}

graph_step *step_take(formula_graph *graph, graph_step *operand, graph_step *indices, int axis) {
    /* Each item of a batch has its own indices. If that is one index, the axis stays. */
    int shared = axis > 0 && is_batched(operand) && is_batched(indices);
    bool is_single = indices->shape.rank == shared;
    if (is_single) {
        indices = step_insert_axes(graph, indices, shared, 1);
    }
    int added = indices->shape.rank - shared - 1;
    int after = operand->shape.rank - axis - 1;
    operand = step_insert_axes(graph, operand, axis, added);
    indices = step_insert_axes(graph, indices, indices->shape.rank, after);
    indices = step_insert_axes(graph, indices, shared, axis - shared);
    if (graph->failed) {
        return operand;
    }
    graph_step *taken = step_take_along(graph, operand, indices, axis + added);
    return is_single && !shared ? step_drop_axes(graph, taken, 1U << axis) : taken;
}

graph_step *step_scatter_add(formula_graph *graph, graph_step *base, graph_step *indices,
                             graph_step *terms, int axis) {
    int rank = base->shape.rank;
    if (indices->shape.rank == 1 && rank > 1 && !(axis > 0 && is_batched(indices))) {
        indices = step_insert_axes(graph, indices, 0, axis);
    }
    if (indices->shape.rank < rank) {
        indices = step_insert_axes(graph, indices, indices->shape.rank, rank - indices->shape.rank);
    }
    step_shape shape;
    if (!broadcast_apart(base, indices, axis, &shape)) {
        return refuse_pair(graph, base, indices,
                           "of a tensor and its indices differ; all axes but the one given by "
                           "axis= must agree");
    }
    axis_size length = indices->shape.axes[axis];
    step_shape wanted = with_axis(shape, axis, length);
    step_shape both;
    bool fit = shapes_broadcast(&wanted, &terms->shape, &both) && both.rank == rank;
    for (int i = 0; fit && i < rank; i++) {
        fit = axes_agree(both.axes[i], wanted.axes[i]);
    }
    if (!fit) {
        return graph_refuse(
            graph, "the terms have the shape %s, where the indices ask for %s; check axis=",
            shape_describe(graph, &terms->shape).text, shape_describe(graph, &wanted).text);
    }
    note_reducing(graph, length);
    note_moving_along(graph, base->shape.axes[axis]);
    return graph_add(graph,
                     &(graph_step){.kind = STEP_SCATTER,
                                   .operands = {stretch_apart(graph, base, shape, axis), indices,
                                                step_broadcast(graph, terms, &wanted)},
                                   .shape = with_axis(shape, axis, base->shape.axes[axis]),
                                   .axis = axis});
}

/* A kernel may take the elements of several axes in any order, so they are merged into one. */
static graph_step *reduce_merged(formula_graph *graph, step_kind kind, graph_step *operand,
                                 unsigned axes) {
    int order[FORMULA_RANK_MAX];
    int restored[FORMULA_RANK_MAX];
    int rank = operand->shape.rank;
    int kept = rank - __builtin_popcount(axes);
    for (int axis = 0, front = 0, back = kept; axis < rank; axis++) {
        restored[axis] = axes >> axis & 1 ? NEW_AXIS : front;
        order[axes >> axis & 1 ? back++ : front++] = axis;
    }
    graph_step *moved = step_arrange(graph, operand, rank, order);
    uint64_t origin = 0;
    double terms = elements_of(&moved->shape, kept, &origin);
    step_shape shape = with_axis(moved->shape, kept, derived_size(graph, (int64_t)terms, origin));
    shape.rank = kept + 1;
    graph_step *merged =
        graph_add(graph, &(graph_step){.kind = STEP_RESHAPE, .operands = {moved}, .shape = shape});
    return step_arrange(graph, step_reduce(graph, kind, merged, 1U << kept), rank, restored);
}

/* A sum of sums as one sum, since a kernel may add all their terms in any joint order. NULL unless
 * the operand is a sum, or a view of one that leaves these axes whole. */
static graph_step *sum_jointly(formula_graph *graph, graph_step *operand, unsigned axes) {
    graph_step *inner = operand->operands[0];
    if (operand->kind == STEP_SUM) {
        return step_reduce(graph, STEP_SUM, inner, axes | 1U << operand->axis);
    }
    if (operand->kind != STEP_VIEW) {
        return NULL;
    }
    step_shape shape = operand->shape;
    view_map view = operand->view;
    unsigned inner_axes = 0;
    for (int axis = 0; axis < shape.rank; axis++) {
        if ((axes >> axis & 1) && !axis_is_one(shape.axes[axis])) {
            axis_size whole = inner->shape.axes[view.from[axis]];
            if (view.stride[axis] != 1 || shape.axes[axis].extent != whole.extent ||
                shape.axes[axis].origin != whole.origin || view.start[view.from[axis]] != 0) {
                return NULL;
            }
            inner_axes |= 1U << view.from[axis];
            shape.axes[axis] = AXIS_OF_ONE;
        }
    }
    graph_step *sum = sum_jointly(graph, inner, inner_axes);
    return sum != NULL ? step_view(graph, sum, &shape, &view) : NULL;
}

graph_step *step_reduce(formula_graph *graph, step_kind kind, graph_step *operand, unsigned axes) {
    graph_step *joint = kind == STEP_SUM && axes != 0 ? sum_jointly(graph, operand, axes) : NULL;
    if (joint != NULL || axes == 0) {
        return joint != NULL ? joint : operand;
    }
    if (__builtin_popcount(axes) > 1) {
        return reduce_merged(graph, kind, operand, axes);
    }
    int axis = __builtin_ctz(axes);
    note_reducing(graph, operand->shape.axes[axis]);
    step_shape shape =
        kind == STEP_CUMSUM ? operand->shape : with_axis(operand->shape, axis, AXIS_OF_ONE);
    return graph_add(
        graph, &(graph_step){.kind = kind, .operands = {operand}, .shape = shape, .axis = axis});
}

static graph_step *with_leading_axes(formula_graph *graph, graph_step *matrix, step_shape leading) {
    shape_append(graph, &leading, matrix->shape.axes[matrix->shape.rank - 2]);
    shape_append(graph, &leading, matrix->shape.axes[matrix->shape.rank - 1]);
    return step_broadcast(graph, matrix, &leading);
}

graph_step *step_matmul(formula_graph *graph, graph_step *left, graph_step *right) {
    if (left->shape.rank == 0 || right->shape.rank == 0) {
        return graph_refuse(graph, "@ multiplies matrices and vectors; use * for a number");
    }
    graph_step *rows = left->shape.rank == 1 ? step_insert_axes(graph, left, 0, 1) : left;
    graph_step *columns = right->shape.rank == 1 ? step_insert_axes(graph, right, 1, 1) : right;
    if (graph->failed) {
        return rows;
    }
    step_shape first = rows->shape;
    step_shape second = columns->shape;
    first.rank -= 2;
    second.rank -= 2;
    step_shape shape;
    if (!axes_agree(first.axes[first.rank + 1], second.axes[second.rank])) {
        return refuse_pair(graph, left, right,
                           "do not multiply; the last axis of the first must be the last but one "
                           "of the second, so one of them may need .T");
    }
    if (!shapes_broadcast(&first, &second, &shape)) {
        return refuse_pair(graph, left, right,
                           "do not multiply; the axes before their last two must broadcast, so "
                           "one of them may need repeat or a new axis");
    }
    note_reducing(graph, first.axes[first.rank + 1]);
    note_reducing(graph, second.axes[second.rank]);
    graph_step product = {.kind = STEP_MATMUL,
                          .operands = {with_leading_axes(graph, rows, shape),
                                       with_leading_axes(graph, columns, shape)},
                          .shape = shape};
    shape_append(graph, &product.shape, first.axes[first.rank]);
    shape_append(graph, &product.shape, second.axes[second.rank + 1]);
    unsigned added = (unsigned)(rows != left) | (unsigned)(columns != right) << 1;
    return step_drop_axes(graph, graph_add(graph, &product), added << shape.rank);
}

graph_step *step_binary(formula_graph *graph, step_kind kind, graph_step *left, graph_step *right) {
    return step_elementwise(graph, (graph_step){.kind = kind, .operands = {left, right}});
}

graph_step *step_unary(formula_graph *graph, step_kind kind, graph_step *operand) {
    return step_binary(graph, kind, operand, NULL);
}
