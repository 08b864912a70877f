#include "reference/formula/graph.h"

#include "core/memory.h"
#include "reference/formula/functions.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void graph_start(formula_graph *graph, problem *why) {
    *graph = (formula_graph){.why = why};
    step_constant(graph, 0, 0);
}

void graph_free(formula_graph *graph) {
    for (int i = 0; i < graph->count; i++) {
        free(graph->steps[i]);
    }
    free(graph->steps);
}

graph_step *graph_refuse(formula_graph *graph, const char *format, ...) {
    if (!graph->failed) {
        va_list arguments;
        va_start(arguments, format);
        *graph->why = (problem){0};
        vsnprintf(graph->why->text, sizeof graph->why->text, format, arguments);
        va_end(arguments);
    }
    graph->failed = true;
    return graph->steps[0];
}

static bool shapes_equal(const step_shape *left, const step_shape *right) {
    return left->rank == right->rank &&
           memcmp(left->axes, right->axes, (size_t)left->rank * sizeof *left->axes) == 0;
}

static bool steps_equal(const graph_step *left, const graph_step *right) {
    return left->kind == right->kind && left->operands[0] == right->operands[0] &&
           left->operands[1] == right->operands[1] && left->operands[2] == right->operands[2] &&
           (left->kind != STEP_CONSTANT ||
            (left->number == right->number && left->origin == right->origin)) &&
           left->axis == right->axis && left->type == right->type &&
           left->function == right->function && left->chained == right->chained &&
           shapes_equal(&left->shape, &right->shape) &&
           memcmp(&left->view, &right->view, sizeof left->view) == 0;
}

static bool gives_integers(const graph_step *made) {
    graph_step *const *operands = made->operands;
    switch (made->kind) {
    case STEP_INPUT:
        return made->type != NULL && dtype_is_integer(made->type);
    case STEP_CONSTANT:
        return fabs(made->number) <= 0x1p53 && made->number == floor(made->number);
    case STEP_ARANGE:
    case STEP_LESS:
    case STEP_LESS_EQUAL:
    case STEP_EQUAL:
        return true;
    case STEP_DIVIDE:
    case STEP_ROUND:
    case STEP_FUNCTION:
    case STEP_POW:
    case STEP_ATAN2:
    case STEP_HYPOT:
        return false;
    case STEP_VIEW:
    case STEP_GATHER:
        return operands[0]->is_integer;
    case STEP_SCATTER:
        return operands[0]->is_integer && operands[2]->is_integer;
    case STEP_WHERE:
        return operands[1]->is_integer && operands[2]->is_integer;
    default:
        for (int i = 0; i < step_arity(made); i++) {
            if (!operands[i]->is_integer) {
                return false;
            }
        }
        return true;
    }
}

graph_step *graph_add(formula_graph *graph, const graph_step *wanted) {
    if (graph->failed) {
        return graph->steps[0];
    }
    for (int i = 0; i < graph->count; i++) {
        if (steps_equal(graph->steps[i], wanted)) {
            return graph->steps[i];
        }
    }
    if (graph->count == GRAPH_STEPS_MAX) {
        return graph_refuse(graph, "the formula has more than %d steps; split the operation",
                            GRAPH_STEPS_MAX);
    }
    double elements = 1;
    for (int axis = 0; axis < wanted->shape.rank; axis++) {
        elements *= fmax((double)wanted->shape.axes[axis].extent, 1);
    }
    if (elements > 0x1p60) {
        return graph_refuse(graph, "the shape %s has more than 2^60 elements; use smaller extents",
                            shape_describe(graph, &wanted->shape).text);
    }
    graph_step *made = memory_array(1, sizeof *made);
    *made = *wanted;
    made->index = graph->count;
    made->source = graph->source;
    made->is_integer = gives_integers(made);
    graph->steps = memory_grow(graph->steps, (size_t)graph->count, sizeof *graph->steps);
    graph->steps[graph->count++] = made;
    return made;
}

bool axes_agree(axis_size left, axis_size right) {
    if (left.extent != EXTENT_UNKNOWN && right.extent != EXTENT_UNKNOWN) {
        return left.extent == right.extent;
    }
    return left.origin == right.origin || ((left.origin | right.origin) & FROM_ARITHMETIC);
}

shape_words shape_describe(const formula_graph *graph, const step_shape *shape) {
    shape_words words = {"("};
    char *end = words.text + 1;
    for (int axis = 0; axis < shape->rank; axis++) {
        axis_size size = shape->axes[axis];
        bool is_named = size.origin != 0 && !(size.origin & FROM_ARITHMETIC);
        end = stpcpy(end, axis > 0 ? ", " : "");
        if (is_named) {
            end = stpcpy(end, size.origin == FROM_BATCH
                                  ? "..."
                                  : graph->extent_names[__builtin_ctzll(size.origin)]);
        }
        if (size.extent != EXTENT_UNKNOWN) {
            end += sprintf(end, "%s%" PRId64, is_named ? "=" : "", size.extent);
        } else if (!is_named) {
            *end++ = '?';
        }
    }
    *end = ')';
    return words;
}

bool shapes_broadcast(const step_shape *left, const step_shape *right, step_shape *both) {
    step_shape result = left->rank > right->rank ? *left : *right;
    for (int back = 1; back <= left->rank && back <= right->rank; back++) {
        axis_size first = left->axes[left->rank - back];
        axis_size second = right->axes[right->rank - back];
        axis_size *size = &result.axes[result.rank - back];
        if (axis_is_one(first) || axis_is_one(second)) {
            *size = axis_is_one(first) ? second : first;
        } else if (axes_agree(first, second)) {
            *size = first.origin & FROM_ARITHMETIC ? second : first;
        } else if (first.extent == 1 || second.extent == 1) {
            *size = first.extent == 1 ? second : first;
        } else {
            return false;
        }
    }
    *both = result;
    return true;
}

graph_step *step_constant(formula_graph *graph, double number, uint64_t origin) {
    return graph_add(graph,
                     &(graph_step){.kind = STEP_CONSTANT,
                                   .is_constant = true,
                                   .number = graph->is_symbolic && origin != 0 ? NAN : number,
                                   .origin = origin});
}

graph_step *step_of_size(formula_graph *graph, axis_size size) {
    return step_constant(graph, (double)size.extent, size.origin);
}

int64_t step_as_whole(formula_graph *graph, const graph_step *number, const char *what) {
    if (!number->is_constant) {
        graph_refuse(graph, "%s cannot depend on an input; use numbers, extents and attributes",
                     what);
    } else if (step_is_known(graph, number)) {
        if (fabs(number->number) <= 0x1p53 && number->number == floor(number->number)) {
            return (int64_t)number->number;
        }
        graph_refuse(graph,
                     "%s must be a whole number up to 2^53, and is %g; use // or other extents",
                     what, number->number);
    }
    return 1;
}

axis_size step_as_size(formula_graph *graph, const graph_step *number, const char *what) {
    int64_t extent = step_as_whole(graph, number, what);
    if (extent < 0) {
        graph_refuse(graph, "%s must not be negative, and is %" PRId64, what, extent);
        return AXIS_OF_ONE;
    }
    return (axis_size){step_is_known(graph, number) ? extent : EXTENT_UNKNOWN, number->origin};
}

graph_step *step_view(formula_graph *graph, graph_step *operand, const step_shape *shape,
                      const view_map *view) {
    bool changes_nothing = shapes_equal(shape, &operand->shape);
    for (int axis = 0; changes_nothing && axis < shape->rank; axis++) {
        changes_nothing =
            view->start[axis] == 0 && ((view->from[axis] == axis && view->stride[axis] == 1) ||
                                       axis_is_one(shape->axes[axis]));
    }
    if (changes_nothing) {
        return operand;
    }
    graph->mixes_batch |= (operand->origin & FROM_BATCH) != 0;
    return graph_add(
        graph,
        &(graph_step){.kind = STEP_VIEW, .operands = {operand}, .shape = *shape, .view = *view});
}

graph_step *step_broadcast(formula_graph *graph, graph_step *operand, const step_shape *shape) {
    view_map view = {0};
    int added = shape->rank - operand->shape.rank;
    for (int axis = 0; added >= 0 && axis < operand->shape.rank; axis++) {
        view.from[added + axis] = axis;
        view.stride[added + axis] =
            operand->shape.axes[axis].extent != 1 || shape->axes[added + axis].extent == 1;
    }
    return step_view(graph, operand, shape, &view);
}

double step_value(const graph_step *at, const double operands[3]) {
    double a = operands[0];
    double b = operands[1];
    switch (at->kind) {
    case STEP_NEGATIVE:
        return -a;
    case STEP_ABS:
        return fabs(a);
    case STEP_ADD:
        return a + b;
    case STEP_MULTIPLY:
        return a * b;
    case STEP_DIVIDE:
        return a / b;
    case STEP_FLOOR_DIVIDE:
        return floor(a / b);
    case STEP_MAXIMUM:
        return fmax(a, b);
    case STEP_LESS:
        return a < b;
    case STEP_LESS_EQUAL:
        return a <= b;
    case STEP_EQUAL:
        return a == b;
    case STEP_WHERE:
        return a != 0 ? b : operands[2];
    case STEP_FUNCTION:
        return at->function->plain(a);
    case STEP_POW:
        return pow(a, b);
    case STEP_ATAN2:
        return atan2(a, b);
    case STEP_HYPOT:
        return hypot(a, b);
    default:
        return a;
    }
}

/* A kernel works out sizes and flags exactly, but may round at every step of `1 / sqrt(d)`. */
static graph_step *constant_step(formula_graph *graph, graph_step *wanted) {
    double numbers[3] = {0};
    bool are_integers = true;
    for (int i = 0; i < step_arity(wanted); i++) {
        numbers[i] = wanted->operands[i]->number;
        wanted->origin |= wanted->operands[i]->origin;
        are_integers = are_integers && wanted->operands[i]->is_integer;
    }
    wanted->is_constant = true;
    wanted->origin |= wanted->origin != 0 ? FROM_ARITHMETIC : 0;
    wanted->number = step_is_known(graph, wanted) ? step_value(wanted, numbers) : NAN;
    bool is_exact = wanted->kind == STEP_FUNCTION
                        ? wanted->function->curve == CURVE_STAIRS
                        : (are_integers && wanted->number == floor(wanted->number)) ||
                              (wanted->kind >= STEP_LESS && wanted->kind <= STEP_EQUAL);
    return is_exact ? step_constant(graph, wanted->number, wanted->origin)
                    : graph_add(graph, wanted);
}

graph_step *step_elementwise(formula_graph *graph, graph_step wanted) {
    bool are_constants = true;
    for (int i = 0; i < step_arity(&wanted); i++) {
        const graph_step *operand = wanted.operands[i];
        are_constants = are_constants && operand->is_constant;
        if (!shapes_broadcast(&wanted.shape, &operand->shape, &wanted.shape)) {
            return graph_refuse(graph,
                                "the shapes %s and %s do not broadcast; shapes line up at their "
                                "last axes, so add an axis as in v[..., None], or transpose",
                                shape_describe(graph, &wanted.shape).text,
                                shape_describe(graph, &operand->shape).text);
        }
    }
    if (wanted.kind == STEP_WHERE && step_is_known(graph, wanted.operands[0])) {
        graph_step *chosen = wanted.operands[wanted.operands[0]->number != 0 ? 1 : 2];
        if (are_constants || !chosen->is_constant || wanted.shape.rank > 0) {
            return step_broadcast(graph, chosen, &wanted.shape);
        }
    }
    if (are_constants) {
        return constant_step(graph, &wanted);
    }
    for (int i = 0; i < step_arity(&wanted); i++) {
        wanted.operands[i] = step_broadcast(graph, wanted.operands[i], &wanted.shape);
    }
    return graph_add(graph, &wanted);
}
