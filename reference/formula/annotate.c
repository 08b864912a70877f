/* What a step's surroundings say about it: which of the usual rewrites a kernel may apply there. */
#include "core/memory.h"
#include "reference/formula/functions.h"
#include "reference/formula/graph.h"

#include <stdlib.h>

static graph_step *behind_views(graph_step *seen) {
    while (seen->kind == STEP_VIEW || seen->kind == STEP_RESHAPE) {
        seen = seen->operands[0];
    }
    return seen;
}

static bool is_sum(const graph_step *at) {
    return at->kind >= STEP_SUM && at->kind <= STEP_MATMUL && at->kind != STEP_MAX;
}

static bool is_square(graph_step *at) {
    at = behind_views(at);
    return at->kind == STEP_MULTIPLY && at->operands[0] == at->operands[1];
}

/* A number that the step's results are never below, whatever the rounding: minus infinity, zero or
 * more. It shows that a variance plus eps has a root however uncertain the variance is. */
static double least_of(const graph_step *at) {
    double left = step_arity(at) > 0 ? at->operands[0]->least : 0;
    double right = step_arity(at) > 1 ? at->operands[1]->least : 0;
    double sign_only = left >= 0 && right >= 0 ? 0 : -INFINITY;
    switch (at->kind) {
    case STEP_CONSTANT:
        return at->number >= 0 ? at->number : -INFINITY;
    case STEP_VIEW:
    case STEP_RESHAPE:
        return left;
    case STEP_ABS:
    case STEP_LESS:
    case STEP_LESS_EQUAL:
    case STEP_EQUAL:
    case STEP_HYPOT:
        return 0;
    case STEP_ADD:
        return sign_only + fmax(left, right);
    case STEP_MULTIPLY:
        return at->operands[0] == at->operands[1] ? 0 : sign_only;
    case STEP_SUM:
    case STEP_CUMSUM:
    case STEP_DIVIDE:
    case STEP_ROUND:
        return sign_only;
    case STEP_MAXIMUM:
        return fmax(behind_views(at->operands[0])->is_constant ? left : fmin(left, right),
                    behind_views(at->operands[1])->is_constant ? right : fmin(left, right));
    case STEP_FUNCTION:
        return at->function->is_never_negative ? 0 : -INFINITY;
    default:
        return -INFINITY;
    }
}

/* A kernel may start a matrix product's sum from the bias, which then goes through every addition.
 * Returns the number of products among the terms of `additions` additions in a row. */
static int64_t products_in(graph_step *term, int additions) {
    term = behind_views(term);
    if (term->kind == STEP_NEGATIVE) {
        return products_in(term->operands[0], 0);
    }
    if (term->kind == STEP_ADD && additions > 0) {
        int64_t earlier = products_in(term->operands[0], additions - 1);
        int64_t last = products_in(term->operands[1], 0);
        return earlier < INT64_MAX - last ? earlier + last : INT64_MAX;
    }
    return term->kind == STEP_MATMUL ? term->operands[0]->shape.axes[term->shape.rank - 1].extent
                                     : 0;
}

static void look_back(graph_step *at) {
    at->least = least_of(at);
    if (at->kind == STEP_ADD) {
        at->joined_products = products_in(at, at->chained + 1);
    }
    /* An online softmax sums exponentials before it knows their maximum, and rescales the sum each
     * time that the maximum grows. */
    at->follows_max = at->kind == STEP_MAX;
    for (int i = 0; i < step_arity(at); i++) {
        const graph_step *operand = at->operands[i];
        if (!is_sum(operand)) {
            at->follows_max |= operand->follows_max;
            at->is_rescaled |= operand->is_rescaled;
        }
    }
    at->is_rescaled |= at->follows_max && at->kind == STEP_FUNCTION && at->function->is_exponential;
}

/* Whether a kernel would compute an operand in integers, supposing that it holds integers. */
static bool wants_integers(const graph_step *user, int operand) {
    bool is_comparison = user->kind >= STEP_LESS && user->kind <= STEP_EQUAL;
    if (is_comparison) {
        return user->operands[0]->is_integer && user->operands[1]->is_integer;
    }
    return user->in_integers || (user->kind == STEP_WHERE && operand == 0) ||
           ((user->kind == STEP_GATHER || user->kind == STEP_SCATTER) && operand == 1);
}

/* The sum behind an operand, if the step divides that by a constant or multiplies it by a fraction.
 */
static graph_step *scaled_sum(const graph_step *at, int which) {
    if (at->kind != STEP_MULTIPLY && (at->kind != STEP_DIVIDE || which == 1)) {
        return NULL;
    }
    graph_step *sum = behind_views(at->operands[which]);
    const graph_step *factor = behind_views(at->operands[1 - which]);
    bool scales = factor->is_constant && (at->kind == STEP_DIVIDE || !factor->is_integer);
    return scales && is_sum(sum) ? sum : NULL;
}

/* A kernel may add the terms of a sum of means, or of matrix products, in any joint order. */
static void join_inner_sum(const graph_step *outer) {
    graph_step *inner = behind_views(outer->operands[0]);
    for (int which = 0; which < 2; which++) {
        inner = scaled_sum(inner, which) != NULL ? scaled_sum(inner, which) : inner;
    }
    if (inner->kind == STEP_SUM || inner->kind == STEP_MATMUL) {
        double terms = (double)outer->operands[0]->shape.axes[outer->axis].extent;
        inner->outer_terms = fmax(inner->outer_terms, terms * fmax(outer->outer_terms, 1));
    }
}

void graph_annotate(formula_graph *graph, graph_step *const *outputs, int output_count) {
    for (int i = 0; i < graph->count; i++) {
        look_back(graph->steps[i]);
    }
    for (int i = 0; i < output_count; i++) {
        outputs[i]->users++;
    }
    bool *feeds_sum = memory_array((size_t)graph->count, sizeof *feeds_sum);
    for (int i = graph->count - 1; i >= 0; i--) {
        graph_step *at = graph->steps[i];
        at->in_integers |= at->kind == STEP_FLOOR_DIVIDE;
        for (int which = 0; at->users > 0 && which < step_arity(at); which++) {
            graph_step *operand = at->operands[which];
            operand->users++;
            operand->in_integers |= operand->is_integer && wants_integers(at, which);
            feeds_sum[operand->index] |= feeds_sum[i] || is_sum(at);
        }
        for (int axis = 0; at->kind == STEP_VIEW && axis < at->shape.rank; axis++) {
            at->operands[0]->is_broadcast |=
                at->view.stride[axis] == 0 && at->shape.axes[axis].extent > 1;
        }
        if (at->users > 0 && at->kind == STEP_SUM) {
            join_inner_sum(at);
        }
        for (int which = 0; at->users > 0 && which < 2; which++) {
            graph_step *sum = scaled_sum(at, which);
            if (sum != NULL) {
                sum->is_scaled = true;
                sum->is_mean_square = sum->kind == STEP_SUM && is_square(sum->operands[0]);
                sum->is_running_mean |= sum->kind == STEP_SUM && feeds_sum[i];
            }
        }
    }
    free(feeds_sum);
}
