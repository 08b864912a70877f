/* Holds a call's outputs to the formula: piece by piece, on all cores, in a fixed amount of memory.
 */
#ifndef SUITES_FAMILIES_TENSOR_SURVEY_H
#define SUITES_FAMILIES_TENSOR_SURVEY_H

#include "reference/formula/evaluator.h"
#include "suites/families/tensor/inputs.h"

/* The most steps that doubles are given for one call, and the steps that they take in a second. */
#define SURVEY_WORK_MAX 3e9
#define SURVEY_RATE 3e8

typedef struct surveyor {
    trial *run;
    const fitted_case *fit;
    void *elements; /* room for those that are read at once */
    int64_t room;
} surveyor;

/* False, with the cause in the verdict, as everywhere below. */
bool surveyor_start(surveyor *self, trial *run, const fitted_case *fit);

/* Adds an output to `tally`. If all the outputs take more than `work` steps, it takes only their
 * edges and seeded rows. */
bool survey_output(const surveyor *self, const formula_settings *settings, double work, int output,
                   formula_tally *tally);

/* Adds seeded elements of an output, for about `work` steps on average: perhaps none. */
bool survey_sample(const surveyor *self, const formula_settings *settings, double work, int output,
                   formula_tally *tally);

/* Reads up to `room` elements of an output as doubles. */
bool survey_read(const surveyor *self, int output, int64_t first, int64_t count, double *values);

#endif
