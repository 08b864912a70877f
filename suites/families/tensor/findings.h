/* Tells what is wrong with an output, and whether narrower arithmetic explains it. */
#ifndef SUITES_FAMILIES_TENSOR_FINDINGS_H
#define SUITES_FAMILIES_TENSOR_FINDINGS_H

#include "suites/families/tensor/survey.h"

/* Such as "y[3, 17]", for the caller to free. */
char *tensor_element_name(const fitted_tensor *tensor, int64_t index);

/* What the inputs hold for an element of an output, where that is short. The caller frees it. */
char *tensor_describe_inputs(const input_source *source, int output, int64_t index);

/* Has MPFR confirm the worst element of `tally`, and fails the case. Returns false. The context of
 * `settings` is an input_source. */
bool tensor_report(const surveyor *with, const formula_settings *settings, int output,
                   const formula_tally *tally);

#endif
