/* Whether the bound is tight enough to show an element that a kernel left out of a sum, and what to
 * plant so that it is. All of this is found from the formula, without calling the target. */
#ifndef SUITES_FAMILIES_TENSOR_PLANTING_H
#define SUITES_FAMILIES_TENSOR_PLANTING_H

#include "reference/formula/evaluator.h"
#include "suites/families/tensor/inputs.h"

typedef enum loss_visibility {
    LOSS_UNRELATED, /* the outputs that were tried do not depend on the element */
    LOSS_HIDDEN,
    LOSS_SEEN
} loss_visibility;

/* For the inputs as they are. The context of `settings` is an input_source. */
loss_visibility loss_under(const formula_settings *settings);

/* Sets `planted` in the source of `settings`, to the best that was found. */
loss_visibility planting_choose(const formula_settings *settings);

#endif
