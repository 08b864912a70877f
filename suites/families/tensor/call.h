/* Puts a fitted case to the target. Inputs have the handles from 0, and outputs follow them. */
#ifndef SUITES_FAMILIES_TENSOR_CALL_H
#define SUITES_FAMILIES_TENSOR_CALL_H

#include "suites/families/tensor/inputs.h"

/* Begins the call, asks the target, and allocates. */
bool tensor_call_open(trial *run, const fitted_case *fit);

/* Fills the inputs of `fit`, whose batch starts at item `first_item` of the source's. */
bool tensor_call_fill(trial *run, const fitted_case *fit, const input_source *source,
                      int64_t first_item);

#endif
