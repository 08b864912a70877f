/* The steps that work on each element alone: their values and their bounds. */
#ifndef REFERENCE_FORMULA_ELEMENTWISE_H
#define REFERENCE_FORMULA_ELEMENTWISE_H

#include "reference/formula/arithmetic.h"
#include "reference/formula/graph.h"
#include "reference/formula/tile.h"

/* A new tile. `rules` are those of the step's dtype for STEP_ROUND. */
tile *elementwise_apply(const graph_step *at, const arithmetic *rules, tile *const operands[3]);

/* Lets each element be rounded to a format, in place. */
void elementwise_round(tile *rounded, const arithmetic *rules);

#endif
