#include "reference/long_product.h"

#include <limits.h>
#include <math.h>

enum { PRODUCT_PRECISION = 256, EXPONENT_BEYOND_DOUBLE = 1 << 20 };

void long_product_start(long_product *product) {
    *product = (long_product){0};
}

void long_product_end(long_product *product) {
    if (product->has_others) {
        mpc_clear(product->others);
    }
}

static void multiply_others(long_product *product, const mpc_t factor) {
    if (!product->has_others) {
        mpc_init2(product->others, PRODUCT_PRECISION);
        mpc_set_ui(product->others, 1, MPC_RNDNN);
        product->has_others = true;
    }
    mpc_mul(product->others, product->others, factor, MPC_RNDNN);
}

static void note_size(product_range *range, double logarithm) {
    range->growth += logarithm > 0 ? logarithm : 0;
    range->decay += logarithm < 0 ? logarithm : 0;
}

static void add_unusual(long_product *product, double real, double imaginary) {
    product_range *range = &product->range;
    bool finite = isfinite(real) && isfinite(imaginary);
    if (!finite || (real == 0 && imaginary == 0)) {
        range->has_nan |= isnan(real) || isnan(imaginary);
        range->has_infinity |= isinf(real) || isinf(imaginary);
        range->has_zero |= finite;
        product->turns += signbit(real) ? 2 : 0;
        return;
    }
    mpc_t factor;
    mpc_init2(factor, 53);
    mpc_set_d_d(factor, real, imaginary, MPC_RNDNN);
    multiply_others(product, factor);
    mpc_clear(factor);
    note_size(range, log2(hypot(real, imaginary)));
}

void long_product_add(long_product *product, const scalar *real, const scalar *imaginary,
                      int count) {
    for (int i = 0; i < count; i++) {
        double other = imaginary != NULL ? imaginary[i].real : 0;
        bool upright = real[i].real == 0;
        scalar axis = {.real = real[i].real + other};
        int exponent = (int)(axis.bits >> 52 & 0x7FF) - 1023;
        if ((upright | (other == 0)) && axis.bits << 12 == 0 && isnormal(axis.real)) {
            product->turns += upright + 2 * (unsigned)(axis.bits >> 63);
            if (exponent != 0) {
                product->exponent += exponent;
                note_size(&product->range, exponent);
            }
        } else {
            add_unusual(product, real[i].real, other);
        }
    }
}

void long_product_merge(long_product *product, const long_product *other) {
    product->range.growth += other->range.growth;
    product->range.decay += other->range.decay;
    product->range.has_zero |= other->range.has_zero;
    product->range.has_infinity |= other->range.has_infinity;
    product->range.has_nan |= other->range.has_nan;
    product->exponent += other->exponent;
    product->turns += other->turns;
    if (other->has_others) {
        multiply_others(product, other->others);
    }
}

static void round_part(const mpfr_t part, int exponent, double *nearest, double *rest) {
    MPFR_DECL_INIT(scaled, PRODUCT_PRECISION);
    mpfr_mul_2si(scaled, part, exponent, MPFR_RNDN);
    *nearest = mpfr_get_d(scaled, MPFR_RNDN);
    mpfr_sub_d(scaled, scaled, *nearest, MPFR_RNDN);
    *rest = isfinite(*nearest) ? mpfr_get_d(scaled, MPFR_RNDN) : 0;
}

static void turn_once(double parts[2]) {
    double real = parts[0];
    parts[0] = -parts[1];
    parts[1] = real;
}

/* The odd part of a real product is a multiple of that of each partial product, so it needs the
 * most bits. Complex factors can cancel each other's bits. */
static int bits_needed(const long_product *product) {
    return mpfr_zero_p(mpc_imagref(product->others))
               ? (int)mpfr_min_prec(mpc_realref(product->others))
               : INT_MAX;
}

product_total long_product_total(const long_product *product) {
    int exponent =
        (int)fmax(-EXPONENT_BEYOND_DOUBLE, fmin((double)product->exponent, EXPONENT_BEYOND_DOUBLE));
    product_total total = {.nearest = {ldexp(1, exponent)}, .bits = 1};
    if (product->has_others) {
        round_part(mpc_realref(product->others), exponent, &total.nearest[0], &total.rest[0]);
        round_part(mpc_imagref(product->others), exponent, &total.nearest[1], &total.rest[1]);
        total.bits = bits_needed(product);
    }
    for (unsigned turn = 0; turn < product->turns % 4; turn++) {
        turn_once(total.nearest);
        turn_once(total.rest);
    }
    const product_range *range = &product->range;
    if (range->has_zero || range->has_infinity || range->has_nan) {
        bool undefined = range->has_nan || (range->has_zero && range->has_infinity);
        double size = range->has_zero ? 0 : INFINITY;
        return (product_total){.nearest = {undefined ? NAN : copysign(size, total.nearest[0])}};
    }
    return total;
}
