/* What each output of a product must be, and how far from it a given arithmetic may come out. */
#ifndef SUITES_FAMILIES_MATMUL_TRUTH_H
#define SUITES_FAMILIES_MATMUL_TRUTH_H

#include "reference/tensor_core.h"
#include "suites/families/matmul/operands.h"

/* The product of the two tiles, row-major. */
typedef struct product_truth {
    const product_inputs *inputs;
    double *sums[2];
    double *totals; /* of the magnitudes of each sum's terms */
} product_truth;

/* Start from {0}, which demands the true value, rounded to nearest into the output. */
typedef struct product_tolerance {
    double of_total; /* share of the total of the terms' magnitudes */
    double of_start; /* share of beta times what the output held */
    double underflow;
    double overflow; /* if not 0, a sum whose terms total more may be infinite or NaN */
    bool flushes;    /* a subnormal output may be zero */
    /* These two narrow the bound to what the arithmetic is likely to give, which makes a better
     * diagnosis and would be no ground for a failure. */
    double of_spread;  /* if not 0, the most error, in standard deviations of a random sum */
    const dtype *grid; /* if not NULL, it holds every output */
} product_tolerance;

typedef struct compared_output {
    int64_t index;
    int part;
    double got;
    double want;
    double bound;
    double error; /* as a share of the total of its terms' magnitudes */
} compared_output;

enum { WRONG_OUTPUTS_KEPT = 8 };

typedef struct product_tally {
    int64_t wrong;
    double bound_used;
    compared_output worst;
    compared_output first_wrong[WRONG_OUTPUTS_KEPT];
    int64_t last_wrong; /* its index */
} product_tally;

/* Sums the first `length` places of k; or has `model`, if not NULL, sum them all. */
bool truth_compute(product_truth *truth, trial *run, const product_inputs *inputs, int64_t length,
                   const tensor_core *model);

/* The term that one place of k adds to a part of the output at `index`. */
double truth_term(const product_inputs *inputs, int64_t index, int part, int64_t place);

/* A part of the output at `index`, not rounded. */
double truth_value(const product_truth *truth, int64_t index, int part);

/* Holds for any order of the sums, and for any rounding of each step, truncation included. */
product_tolerance truth_tolerance(const product_inputs *inputs, const product_arithmetic *allowed);

/* Whether an output of zeros would be rejected. */
bool truth_is_telling(const product_truth *truth, const product_tolerance *allowed);

/* Compares every output of the last call. False if they could not be read. */
bool truth_compare(const product_truth *truth, const product_tolerance *allowed, trial *run,
                   product_tally *tally);

#endif
