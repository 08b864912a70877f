/* The evaluator from inside. A step is evaluated over a box on demand, and asks its operands for
 * the boxes that it needs. No box is much larger than a tile, so long sums go by in pieces. */
#ifndef REFERENCE_FORMULA_EVALUATION_H
#define REFERENCE_FORMULA_EVALUATION_H

#include "reference/formula/arithmetic.h"
#include "reference/formula/plan.h"
#include "reference/formula/tile.h"

/* The most elements that a step asks of an operand, unless it was itself asked for more. */
enum { FETCH_MAX = 8 * TILE_SIZE };

typedef struct kept_tile {
    box part;
    tile *held;
} kept_tile;

/* What an evaluator remembers of one step. */
typedef struct step_memory {
    kept_tile *kept; /* a ring, from the oldest */
    int capacity, oldest, count;
    int64_t elements, elements_max;
    /* Of a reduction with few results, all that have left the ring; a bound of -1 marks the rest.
     */
    tile *archive;
    struct scan_marks *marks;
} step_memory;

struct formula_evaluator {
    const formula_plan *plan;
    formula_settings settings;
    arithmetic working, integers;
    excerpt muted;  /* the steps from here add no error of their own */
    bool is_helper; /* it has a stretch of another's long sum, and shares none of its own */
    step_memory *memories;
};

/* A tile for the caller to release, and not to change. The box is not empty. */
tile *evaluate(formula_evaluator *evaluator, const graph_step *at, const box *part);

box box_of_step(const graph_step *at);

/* A position along an axis, from an index that may count from its end. -1 if it is none. */
int64_t index_along(double index, int64_t extent);

/* The part of `part` that element `index` of the box `indices` applies to. The step `of` holds the
 * indices, and applies to a whole axis where it has extent 1. */
box box_of_index(const box *part, const graph_step *of, const box *indices, int64_t index);
box box_of_indices(const box *part, const graph_step *of);

typedef tile *step_evaluator(formula_evaluator *evaluator, const graph_step *at,
                             const arithmetic *rules, const box *part);

step_evaluator evaluate_leaf, evaluate_view, evaluate_reshape, evaluate_concat, evaluate_gather;
step_evaluator evaluate_sum, evaluate_max, evaluate_cumsum, evaluate_scatter, evaluate_matmul;

struct scan_marks *scan_marks_copy(const struct scan_marks *marks, int axis);
void scan_marks_free(struct scan_marks *marks);

#endif
