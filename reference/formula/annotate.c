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

/* A number that the step's results are never below, whatever the rounding: minus infinity, zero or
 * more. It shows that a variance plus eps has a root however uncertain the variance is. */
static double least_of(const graph_step *at) {
    double left = at->operands[0] != NULL ? at->operands[0]->least : 0;
    double right = at->operands[1] != NULL ? at->operands[1]->least : 0;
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
 * Returns the number of products in that sum, or 0. */
static int64_t products_in(graph_step *term, const graph_step *addition) {
    term = behind_views(term);
    if (term->kind == STEP_NEGATIVE) {
        return products_in(term->operands[0], addition);
    }
    if (term->kind == STEP_MATMUL) {
        const step_shape *left = &term->operands[0]->shape;
        return left->axes[left->rank - 1].extent;
    }
    return addition->chained > 0 && term->chained > 0 ? term->joined_products : 0;
}

static void look_back(graph_step *at) {
    at->least = least_of(at);
    if (at->kind == STEP_ADD) {
        at->joined_products = products_in(at->operands[0], at) + products_in(at->operands[1], at);
    }
    /* An online softmax sums exponentials before it knows their maximum, and rescales the sum each
     * time that the maximum grows. */
    at->follows_max = at->kind == STEP_MAX;
    for (int i = 0; i < 3 && at->operands[i] != NULL; i++) {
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
        for (int which = 0; at->users > 0 && which < 3 && at->operands[which] != NULL; which++) {
            graph_step *operand = at->operands[which];
            operand->users++;
            operand->in_integers |= operand->is_integer && wants_integers(at, which);
            feeds_sum[operand->index] |= feeds_sum[i] || is_sum(at);
        }
        for (int axis = 0; at->kind == STEP_VIEW && axis < at->shape.rank; axis++) {
            at->operands[0]->is_broadcast |=
                at->view.stride[axis] == 0 && at->shape.axes[axis].extent > 1;
        }
        /* A mean may be made of partial means. If a variance follows, it may be Welford's. */
        if (at->users > 0 && at->kind == STEP_DIVIDE &&
            behind_views(at->operands[1])->is_constant) {
            graph_step *divided = behind_views(at->operands[0]);
            divided->is_averaged = divided->kind == STEP_SUM;
            divided->is_running_mean |= divided->is_averaged && feeds_sum[i];
        }
    }
    free(feeds_sum);
}
