/* Inputs that a row gives: the first as `values`, or any of them in `files`. */
#ifndef SUITES_FAMILIES_TENSOR_GIVEN_H
#define SUITES_FAMILIES_TENSOR_GIVEN_H

#include "suites/families/tensor/inputs.h"

/* Sets the case's dtype, batch and extents from its files, or refuses those that disagree. */
bool given_take_sizes(test_case *subject, problem *why);

/* Holds the values and the files to their inputs' shapes, dtypes and domains, and settles them. */
bool given_settle(test_case *subject, const fitted_case *fit, problem *why);

/* Loads a settled case's files into its source. False if they are no longer what they were. */
bool given_load_files(input_source *source, problem *why);

#endif
