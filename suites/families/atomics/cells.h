/* Judges what a call left in the cells, apart from the order of its updates. Each function returns
 * false if it added a finding. */
#ifndef SUITES_FAMILIES_ATOMICS_CELLS_H
#define SUITES_FAMILIES_ATOMICS_CELLS_H

#include "core/verdict.h"
#include "suites/families/atomics/case.h"

/* The gaps of a strided view, and the part that is not updated, must keep their bits. */
bool atomics_judge_untouched(verdict *judged, const atomics_case *spec,
                             const atomics_tensors *tensors);

/* Where the order cannot matter the cells must be exact; random sums must be within the bound that
 * holds for any order. Other cases pass. */
bool atomics_judge_totals(verdict *judged, const atomics_case *spec,
                          const atomics_tensors *tensors);

/* Whether every order of the updates leaves the same bits. */
bool atomics_totals_are_exact(const atomics_case *spec);

#endif
