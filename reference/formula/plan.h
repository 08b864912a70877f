/* The insides of a formula and of a plan, for the evaluator. */
#ifndef REFERENCE_FORMULA_PLAN_H
#define REFERENCE_FORMULA_PLAN_H

#include "reference/formula/graph.h"

struct formula_plan {
    const char *source; /* the formula's */
    formula_graph graph;
    int output_count;
    graph_step *inputs[FORMULA_NAMES_MAX], *outputs[FORMULA_NAMES_MAX];
    const dtype *output_types[FORMULA_NAMES_MAX];
};

formula_place formula_place_of(const char *source, int offset);

#endif
