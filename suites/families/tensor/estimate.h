/* The verdict on an operation that has no formula. The target brings a reference function, and the
 * tolerance is estimated from how that function behaves. docs/reference-functions.md has the rule.
 */
#ifndef SUITES_FAMILIES_TENSOR_ESTIMATE_H
#define SUITES_FAMILIES_TENSOR_ESTIMATE_H

#include "suites/families/tensor/survey.h"

/* Judges a call that is open, with all the traps. The context of `settings` is its input_source. */
bool estimate_and_judge(const surveyor *with, const formula_settings *settings);

#endif
