/* The error of a normal or log-normal value, given what it was made from.
 *
 * A sine near zero has no small relative error, so errors are not in ULPs of the value. They are in
 * epsilons of the dtype times a scale: stddev * radius + |mean|, where the radius is sqrt(-2 ln u),
 * or for a quantile z the larger of |z| and 1. A log-normal value is judged by its logarithm, with
 * 1 added to the scale for the rounding of the exponential. */
#ifndef REFERENCE_RNG_GAUSSIAN_H
#define REFERENCE_RNG_GAUSSIAN_H

#include "reference/rng/law.h"
#include "reference/rng/stream.h"

/* By MPFR. Also gives the right value, rounded to a double. Infinite for a NaN. */
double gaussian_error(const law *of, const normal_source *source, double got, double *want);

/* The same error in double arithmetic, to pick values for gaussian_error. A small error comes out
 * right to within about 4 for f64, and far better for f32; a large one comes out large. */
double gaussian_screen(const law *of, const normal_source *source, double got);

#endif
