/* Sums of doubles without any rounding, in any order and in any number of pieces. */
#ifndef REFERENCE_EXACT_SUM_H
#define REFERENCE_EXACT_SUM_H

#include "core/number.h"
#include "reference/scalars.h"

enum { EXACT_SUM_BINS = 64, EXACT_SUM_BANKS = 2 };

/* Holds up to 2^41 terms. Terms of similar sizes usually fit `high` and `low`, which is quick to
 * start and to read; all else is added as integers into one bin for each 32 exponents. */
typedef struct exact_sum {
    double high;
    double low;
    double magnitude;
    double special;
    bool binned; /* the bins mean nothing until this is set */
    wide_integer bins[EXACT_SUM_BANKS][EXACT_SUM_BINS];
} exact_sum;

typedef struct sum_total {
    double nearest;   /* the sum of the finite terms, correctly rounded; +0 if it is zero */
    double rest;      /* what that rounding lost, rounded; zero only if it lost nothing */
    double magnitude; /* the sum of the finite terms' sizes, in plain double arithmetic */
    double special;   /* the sum of the other terms: 0, an infinity or NaN */
} sum_total;

void exact_sum_start(exact_sum *sum);
void exact_sum_add(exact_sum *sum, const scalar *terms, int count);
void exact_sum_merge(exact_sum *sum, const exact_sum *other);
sum_total exact_sum_total(const exact_sum *sum);

/* The sum of all terms, rounded once into a float type. */
double sum_total_round(const sum_total *total, const dtype *type);

#endif
