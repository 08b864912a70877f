/* How far a sound generator's sample may stray. The bounds are theorems for every sample size, not
 * approximations for large ones. */
#ifndef REFERENCE_RNG_TAILS_H
#define REFERENCE_RNG_TAILS_H

#include "reference/rng/law.h"

/* An independent sample passes each bound but for this probability. A case makes fewer than 400
 * tests, so a run of 25,000 statistical cases raises a false alarm less than once in 10^6. */
#define TAIL_PROBABILITY 1e-13

/* The counts that so many independent events, all of one probability within `chance`, may give
 * (Chernoff's bound, in its relative entropy form). */
interval tail_count(int64_t events, interval chance);

/* How far the mean of independent terms may lie from its expectation, if no term lies further than
 * `largest` from it (Bernstein's inequality). */
double tail_mean(int64_t terms, double variance, double largest);

/* How far the number of `points` consecutive points of one Sobol dimension that fall below any
 * threshold may lie from its share. This bound always holds. */
double tail_discrepancy(int64_t points);

#endif
