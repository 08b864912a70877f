/* What a plan says of its sizes and its cost. */
#include "reference/formula/plan.h"

#include "core/memory.h"

#include <math.h>
#include <stdlib.h>

static formula_shape shape_of(const graph_step *tensor) {
    formula_shape shape = {.rank = tensor->shape.rank, .count = 1};
    for (int axis = 0; axis < shape.rank; axis++) {
        shape.extent[axis] = tensor->shape.axes[axis].extent;
        shape.count *= shape.extent[axis];
    }
    return shape;
}

formula_shape formula_input_shape(const formula_plan *plan, int input) {
    return shape_of(plan->inputs[input]);
}

formula_shape formula_output_shape(const formula_plan *plan, int output) {
    return shape_of(plan->outputs[output]);
}

static int64_t terms_of(const graph_step *at) {
    switch (at->kind) {
    case STEP_SUM:
    case STEP_CUMSUM:
        return at->operands[0]->shape.axes[at->axis].extent;
    case STEP_SCATTER:
        return at->operands[1]->shape.axes[at->axis].extent + 1;
    case STEP_MATMUL:
        return at->operands[0]->shape.axes[at->shape.rank - 1].extent;
    default:
        return 0;
    }
}

int64_t formula_longest_sum(const formula_plan *plan) {
    int64_t longest = 0;
    for (int i = 0; i < plan->graph.count; i++) {
        const graph_step *at = plan->graph.steps[i];
        if (at->users > 0 && terms_of(at) > longest) {
            longest = terms_of(at);
        }
    }
    return longest;
}

double formula_product_flops(const formula_plan *plan) {
    double flops = 0;
    for (int i = 0; i < plan->graph.count; i++) {
        const graph_step *at = plan->graph.steps[i];
        if (at->users > 0 && at->kind == STEP_MATMUL) {
            flops += 2 * (double)terms_of(at) * (double)shape_of(at).count;
        }
    }
    return flops;
}

static bool skips_elements(const graph_step *at) {
    if (at->kind == STEP_VIEW) {
        int64_t seen = 1;
        for (int axis = 0; axis < at->shape.rank; axis++) {
            seen *= at->view.stride[axis] != 0 ? at->shape.axes[axis].extent : 1;
        }
        return seen < shape_of(at->operands[0]).count;
    }
    return at->kind == STEP_GATHER || at->kind == STEP_WHERE;
}

bool formula_reads_all(const formula_plan *plan) {
    for (int i = 0; i < plan->graph.count; i++) {
        const graph_step *at = plan->graph.steps[i];
        if (at->users > 0 ? skips_elements(at) : at->kind == STEP_INPUT) {
            return false;
        }
    }
    return true;
}

/* The cost of one of its elements, where a vectorised addition costs 1. */
static double cost_of(const graph_step *at) {
    switch (at->kind) {
    case STEP_MATMUL:
        return (double)terms_of(at);
    case STEP_FUNCTION:
    case STEP_CUMSUM:
    case STEP_SCATTER:
        return 4;
    case STEP_POW:
    case STEP_ATAN2:
    case STEP_HYPOT:
        return 30;
    default:
        return at->kind >= STEP_NEGATIVE || at->kind == STEP_INPUT ? 1 : 0.25;
    }
}

double formula_work(const formula_plan *plan) {
    double work = 0;
    for (int i = 0; i < plan->graph.count; i++) {
        const graph_step *at = plan->graph.steps[i];
        work += at->users > 0 ? cost_of(at) * (double)shape_of(at).count : 0;
    }
    return work;
}

/* How many of an operand's elements along each axis go into `needed` of the step's own. */
static formula_shape needed_of(const graph_step *at, int which, const formula_shape *needed) {
    formula_shape whole = shape_of(at->operands[which]);
    formula_shape part = *needed;
    if (at->kind == STEP_VIEW) {
        for (int axis = 0; axis < whole.rank; axis++) {
            part.extent[axis] = 1;
        }
        for (int axis = 0; axis < at->shape.rank; axis++) {
            if (at->view.stride[axis] != 0) {
                part.extent[at->view.from[axis]] = needed->extent[axis];
            }
        }
    } else if (at->kind == STEP_RESHAPE) {
        int64_t left = needed->count;
        for (int axis = whole.rank - 1; axis >= 0; axis--) {
            part.extent[axis] = left;
            left = whole.extent[axis] > 0 ? (left - 1) / whole.extent[axis] + 1 : 0;
        }
    } else if (at->kind == STEP_MATMUL) {
        part.extent[whole.rank - 1 - which] = INT64_MAX;
    } else if (at->kind == STEP_SCATTER ? which > 0
                                        : at->kind >= STEP_SUM && at->kind <= STEP_MAX) {
        part.extent[at->axis] = INT64_MAX;
    }
    part.rank = whole.rank;
    for (int axis = 0; axis < whole.rank; axis++) {
        part.extent[axis] =
            part.extent[axis] < whole.extent[axis] ? part.extent[axis] : whole.extent[axis];
    }
    return part;
}

double formula_element_work(const formula_plan *plan, int output) {
    /* A count of 0 marks a step that is not needed. */
    formula_shape *needs = memory_array((size_t)plan->graph.count, sizeof *needs);
    int last = plan->outputs[output]->index;
    needs[last] = (formula_shape){.extent = {1, 1, 1, 1, 1, 1, 1, 1}, .count = 1};
    double work = 0;
    for (int i = last; i >= 0; i--) {
        const graph_step *at = plan->graph.steps[i];
        for (int axis = 0; axis < at->shape.rank; axis++) {
            needs[i].count *= needs[i].extent[axis];
        }
        work += cost_of(at) * (double)needs[i].count;
        for (int which = 0; needs[i].count > 0 && which < step_arity(at); which++) {
            formula_shape part = needed_of(at, which, &needs[i]);
            formula_shape *need = &needs[at->operands[which]->index];
            need->count = 1;
            for (int axis = 0; axis < part.rank; axis++) {
                need->extent[axis] =
                    part.extent[axis] > need->extent[axis] ? part.extent[axis] : need->extent[axis];
            }
        }
    }
    free(needs);
    return fmax(work, 1);
}
