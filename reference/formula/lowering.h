/* From the syntax of a formula to its graph: names, subscripts and calls. */
#ifndef REFERENCE_FORMULA_LOWERING_H
#define REFERENCE_FORMULA_LOWERING_H

#include "reference/formula/meaning.h"

void called_functions_free(called_function *first);

meaning lower_expression(lowering *state, const syntax_node *node);
void lower_assignments(lowering *state, const syntax_node *first);

#endif
