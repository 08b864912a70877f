/* Products of real or complex doubles: exact for powers of two, else carried by MPC in 256 bits. */
#ifndef REFERENCE_LONG_PRODUCT_H
#define REFERENCE_LONG_PRODUCT_H

#include "reference/scalars.h"

#include <mpc.h>

/* What bounds the partial products, in whatever order they are formed. */
typedef struct product_range {
    double growth; /* log2 of the product of the finite moduli above 1 */
    double decay;  /* log2 of the product of the nonzero moduli below 1 */
    bool has_zero;
    bool has_infinity;
    bool has_nan;
} product_range;

typedef struct long_product {
    product_range range;
    int64_t exponent; /* factors of the form i^k 2^n are only counted */
    unsigned turns;
    bool has_others;
    mpc_t others;
} long_product;

typedef struct product_total {
    double nearest[2]; /* each part rounded to a double; for real factors, also zero, inf or NaN */
    double rest[2];    /* what that rounding lost */
    /* The significant bits that hold every partial product exactly; INT_MAX if unknown. */
    int bits;
} product_total;

/* Each start needs a long_product_end. */
void long_product_start(long_product *product);
void long_product_end(long_product *product);

/* `imaginary` is NULL for real factors. */
void long_product_add(long_product *product, const scalar *real, const scalar *imaginary,
                      int count);
void long_product_merge(long_product *product, const long_product *other);
product_total long_product_total(const long_product *product);

#endif
