/* Exact values, and errors against them in units in the last place (ULPs).
 *
 * `type` is a float dtype, or a complex one standing for its parts. Nothing here changes MPFR's
 * exponent range or reads its flags, so any thread may call it. */
#ifndef REFERENCE_ULP_H
#define REFERENCE_ULP_H

#include "core/dtype.h"

#include <mpfr.h>

/* A real number, known well enough to measure errors without MPFR. */
typedef struct exact_real {
    double rounded; /* correctly, to the dtype */
    /* The number less `rounded`, in ULPs; on overflow, less the largest finite value. */
    double excess;
    /* Its ULP is 2^unit: that of its binade, of a subnormal at the least, and unbounded above. */
    int unit;
} exact_real;

/* Rounds once, into the subnormals too. */
exact_real exact_from_mpfr(const dtype *type, mpfr_srcptr value);

/* Of a value that the dtype holds. */
exact_real exact_from_double(const dtype *type, double value);

/* The distance from `got` to `want` in units of 2^unit. An infinite `got` stands for every number
 * beyond the dtype's range, so a small error may overflow. NaN is at distance 0 from NaN and
 * infinitely far from all else, except that it stands for infinity in a format that has none. The
 * result is never NaN. Signs of zero play no part. */
double ulp_error(const dtype *type, double got, const exact_real *want, int unit);

bool float_is_subnormal(const dtype *type, double value);

/* The nearest value of the dtype, as element_store_real rounds. */
double float_round(const dtype *type, double value);

#endif
