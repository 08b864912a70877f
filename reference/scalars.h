/* One part of an element, widened so that code for sums and extremes is written once. */
#ifndef REFERENCE_SCALARS_H
#define REFERENCE_SCALARS_H

#include "core/element.h"

#include <string.h>

/* A float exactly, or an integer extended to 64 bits; the dtype says which. */
typedef union scalar {
    double real;
    uint64_t bits;
} scalar;

static inline scalar scalar_load(const dtype *type, const void *source, int part) {
    return dtype_is_integer(type) ? (scalar){.bits = element_load_bits(type, source)}
                                  : (scalar){.real = element_load_real(type, source, part)};
}

/* scalar_load for one part of `count` packed elements. */
void scalars_load(const dtype *type, const void *elements, int part, scalar *values, int count);

/* Stores one part of `count` packed elements. Integers wrap; floats must be values of the dtype. */
void scalars_store(const dtype *type, void *elements, int part, const scalar *values, int count);

/* The least and the greatest finite value of a dtype. */
scalar scalar_lowest(const dtype *type);
scalar scalar_highest(const dtype *type);

/* 2^exponent, for an exponent from -1074 to 1023. */
static inline double real_power(int exponent) {
    uint64_t bits =
        exponent < -1022 ? UINT64_C(1) << (exponent + 1074) : (uint64_t)(exponent + 1023) << 52;
    return (scalar){.bits = bits}.real;
}

/* The spacing of a float type's values around `value`. */
static inline double real_spacing(const dtype *type, double value) {
    int exponent = (int)((scalar){.real = value}.bits >> 52 & 0x7FF) - 1022;
    exponent = exponent < type->min_exponent ? type->min_exponent : exponent;
    return real_power(exponent - type->precision);
}

static inline double real_least_normal(const dtype *type) {
    return real_power(type->min_exponent - 1);
}

/* The greatest power of two that divides `value`; infinity if it is zero or not finite. */
double real_grain(double value);

/* Rounds nearest + rest once, to nearest even, into a float type. `nearest` must be that sum
 * rounded to a double. Overflow gives an infinity, even in a format that stores it as NaN. */
double real_round(const dtype *type, double nearest, double rest);

#endif
