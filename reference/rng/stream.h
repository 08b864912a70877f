/* The values that cuRAND's host API makes of a generator, in its order. Positions count values
 * from offset 0. Memory for `count` values is taken for granted, so ask in chunks. */
#ifndef REFERENCE_RNG_STREAM_H
#define REFERENCE_RNG_STREAM_H

#include "core/dtype.h"
#include "reference/rng/law.h"

typedef enum stream_kind {
    STREAM_PHILOX,
    STREAM_XORWOW,
    STREAM_MRG32K3A,
    STREAM_SOBOL
} stream_kind;

typedef struct stream {
    stream_kind kind;
    uint64_t subsequences;
    uint64_t seed;
    int bits;                   /* of a raw value */
    const uint64_t *directions; /* of one Sobol dimension, as sobol_word takes them */
} stream;

/* Sets `kind`, `subsequences` and `bits`. False if there is no reference for this generator and
 * ordering, either of which may be NULL. */
bool stream_find(const char *generator, const char *ordering, stream *found);

/* MRG32k3a scales its largest word to just past 2^32, which no 32-bit value holds. That word is
 * given as it is, and how it converts is left open. */
void stream_raw(const stream *source, uint64_t first, int64_t count, uint64_t *values);

/* In (0, 1], and exact in `type`. */
void stream_uniform(const stream *source, const dtype *type, uint64_t first, int64_t count,
                    double *values);

typedef enum normal_method { NORMAL_SINE, NORMAL_COSINE, NORMAL_QUANTILE } normal_method;

/* What a standard normal value is made from. Box and Muller's method gives sqrt(-2 ln u) times the
 * sine or cosine of 2 pi v. Otherwise it is v, which is 1 or -1, times the quantile of u <= 1/2. */
typedef struct normal_source {
    normal_method method;
    double u;
    double v;
} normal_source;

void stream_normal(const stream *source, const dtype *type, uint64_t first, int64_t count,
                   normal_source *values);

/* The error of a normal or log-normal value, given what it was made from.
 *
 * A sine near zero has no small relative error, so errors are not in ULPs of the value. They are in
 * epsilons of the dtype times a scale: stddev * radius + |mean|, where the radius is sqrt(-2 ln u),
 * or for a quantile z the larger of |z| and 1. A log-normal value is judged by its logarithm, with
 * 1 added to the scale for the rounding of the exponential. */

/* By MPFR. Also gives the right value, rounded to a double. Infinite for a NaN. */
double gaussian_error(const law *of, const normal_source *source, double got, double *want);

/* The same error in double arithmetic, to pick values for gaussian_error. A small error comes out
 * right to within about 4 for f64, and far better for f32; a large one comes out large. */
double gaussian_screen(const law *of, const normal_source *source, double got);

#endif
