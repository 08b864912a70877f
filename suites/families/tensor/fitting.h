/* An operation fitted to one case: its tensors' dtypes, shapes and layouts. */
#ifndef SUITES_FAMILIES_TENSOR_FITTING_H
#define SUITES_FAMILIES_TENSOR_FITTING_H

#include "suites/families/tensor/operation.h"

typedef struct fitted_tensor {
    const char *name;
    view layout;
    bool batched;
    int64_t count;
    int64_t row;  /* the length of the last axis; 1 if there is none beside the batch */
    int64_t item; /* elements for one item of the batch; `count` if the tensor is not batched */
    /* After this many elements the values start again. Less than `count` if it is broadcast. */
    int64_t period;
    /* The length of the axis that is as long as the formula's longest sum, or else of the last, and
     * the elements between neighbours along it. */
    int64_t line, line_step;
} fitted_tensor;

typedef struct fitted_case {
    const test_case *subject;
    const tensor_operation *op;
    formula_plan *plan;
    int64_t batch;
    bool for_reference; /* the call goes to the target's reference function */
    fitted_tensor inputs[TENSOR_INPUTS_MAX];
    fitted_tensor outputs[TENSOR_OUTPUTS_MAX];
} fitted_case;

/* Borrows the case, which must have all its extents. False if it means nothing for the operation:
 * its shapes do not fit, or a key asks for what the tensors cannot have. Free it either way. */
bool case_fit(fitted_case *fit, const test_case *subject, problem *why);
void fitted_case_free(fitted_case *fit);

/* The arithmetic steps in a call. Without a formula, a guess: one for each combination of indices.
 */
double fitted_work(const fitted_case *fit);

/* Of all the case's tensors together. */
double fitted_elements(const fitted_case *fit);

#endif
