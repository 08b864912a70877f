/* The cells and operands of an atomics case. */
#ifndef SUITES_FAMILIES_ATOMICS_INPUTS_H
#define SUITES_FAMILIES_ATOMICS_INPUTS_H

#include "suites/families/atomics/case.h"

/* Fills `start`, `operands` and `expected`. It uses `end` as working memory. */
void atomics_make_inputs(const atomics_case *spec, uint64_t seed, const atomics_tensors *tensors);

/* Whether the operands keep changing the cells, so that threads can be seen to interleave. Special
 * values do not: a sum that has become NaN stays NaN. */
bool atomics_inputs_show_overlap(const atomics_case *spec);

#endif
