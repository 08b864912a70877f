/* The values that cuRAND's host API makes of a generator, in its order. Positions count values
 * from offset 0. Memory for `count` values is taken for granted, so ask in chunks. */
#ifndef REFERENCE_RNG_STREAM_H
#define REFERENCE_RNG_STREAM_H

#include "core/dtype.h"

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

#endif
