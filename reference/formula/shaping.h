/* Builders of the steps that move elements or combine them along an axis. Each checks its shapes.
 * Axes are counted from 0, and are within the operand's rank. */
#ifndef REFERENCE_FORMULA_SHAPING_H
#define REFERENCE_FORMULA_SHAPING_H

#include "reference/formula/graph.h"

/* Appends an axis, or refuses one too many. */
void shape_append(formula_graph *graph, step_shape *shape, axis_size size);

/* `order` gives the operand's axis for each of the result's, or NEW_AXIS. An axis that it leaves
 * out is read at 0. */
enum { NEW_AXIS = -1 };
graph_step *step_arrange(formula_graph *graph, graph_step *operand, int rank, const int *order);
graph_step *step_insert_axes(formula_graph *graph, graph_step *operand, int before, int count);
graph_step *step_drop_axes(formula_graph *graph, graph_step *operand, unsigned axes);
graph_step *step_swap_axes(formula_graph *graph, graph_step *operand, int first, int second);

/* The bounds and the stride are constants, or NULL where they are left out. */
graph_step *step_slice(formula_graph *graph, graph_step *operand, int axis, const graph_step *start,
                       const graph_step *stop, const graph_step *stride);

/* Drops the axis. */
graph_step *step_pick(formula_graph *graph, graph_step *operand, int axis,
                      const graph_step *position);

/* `inferred` is the axis of `shape` that takes what is left, or -1. */
graph_step *step_reshape(formula_graph *graph, graph_step *operand, step_shape shape, int inferred);
graph_step *step_concat(formula_graph *graph, graph_step *left, graph_step *right, int axis);
graph_step *step_arange(formula_graph *graph, axis_size size);

graph_step *step_take_along(formula_graph *graph, graph_step *operand, graph_step *indices,
                            int axis);
graph_step *step_take(formula_graph *graph, graph_step *operand, graph_step *indices, int axis);
graph_step *step_scatter_add(formula_graph *graph, graph_step *base, graph_step *indices,
                             graph_step *terms, int axis);

/* STEP_SUM or STEP_MAX over a set of axes, which stay with extent 1; or STEP_CUMSUM along one. */
graph_step *step_reduce(formula_graph *graph, step_kind kind, graph_step *operand, unsigned axes);
graph_step *step_matmul(formula_graph *graph, graph_step *left, graph_step *right);

/* Short forms of step_elementwise. */
graph_step *step_binary(formula_graph *graph, step_kind kind, graph_step *left, graph_step *right);
graph_step *step_unary(formula_graph *graph, step_kind kind, graph_step *operand);

#endif
