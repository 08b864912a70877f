#include "reference/scalars.h"

#include "reference/wide_vectors.h"

#include <math.h>

/* These may lie anywhere, in memory of any type. */
typedef uint16_t any_16_bits __attribute__((may_alias, aligned(1)));
typedef uint32_t any_32_bits __attribute__((may_alias, aligned(1)));
typedef uint64_t any_64_bits __attribute__((may_alias, aligned(1)));

/* Of a float narrower than f32. Written without branches, so that a loop of them becomes vector
 * code. */
static inline uint64_t short_bits(const dtype *format, scalar value) {
    uint64_t leading = UINT64_C(1) << (format->precision - 1);
    uint64_t cut = value.bits << 1 >> (54 - format->precision);
    uint64_t normal = cut - (uint64_t)(1023 - format->bias) * leading;
    /* Adding this leaves the units of the least subnormal in the lowest bits. */
    double shift = real_power(52 + format->min_exponent - format->precision);
    uint64_t subnormal = (scalar){.real = fabs(value.real) + shift}.bits & (leading - 1);
    uint64_t special = (format->largest_bits + 1) | (cut & leading / 2);
    uint64_t is_small = -(uint64_t)((int64_t)normal < (int64_t)leading);
    uint64_t is_special = -(uint64_t)((int64_t)normal > (int64_t)format->largest_bits);
    uint64_t bits =
        (subnormal & is_small) | (special & is_special) | (normal & ~(is_small | is_special));
    return bits | value.bits >> 63 << (format->bits - 1);
}

static inline uint32_t single_bits(scalar value) {
    union {
        float real;
        uint32_t bits;
    } narrow = {.real = (float)value.real};
    return narrow.bits;
}

typedef enum encoding { AS_IT_IS, AS_SINGLE, AS_HALF_A_SINGLE, AS_DESCRIBED } encoding;

/* Inlined, so that each use has a constant encoding, size and step. `format` is a copy, which no
 * store can change. */
__attribute__((always_inline)) static inline void store_each(dtype format, encoding how,
                                                             size_t size, size_t step,
                                                             char *restrict place,
                                                             const scalar *values, int count) {
#pragma omp simd
    for (int i = 0; i < count; i++) {
        uint64_t bits = how == AS_DESCRIBED       ? short_bits(&format, values[i])
                        : how == AS_HALF_A_SINGLE ? single_bits(values[i]) >> 16
                        : how == AS_SINGLE        ? single_bits(values[i])
                                                  : values[i].bits;
        char *at = place + (size_t)i * step;
        if (size == 1) {
            *at = (char)bits;
        } else if (size == 2) {
            *(any_16_bits *)at = (uint16_t)bits;
        } else if (size == 4) {
            *(any_32_bits *)at = (uint32_t)bits;
        } else {
            *(any_64_bits *)at = bits;
        }
    }
}

WIDE_VECTORS static void store_batch(const dtype *type, char *place, const scalar *values,
                                     int count) {
    if (type->id == DTYPE_BF16) {
        store_each(*type, AS_HALF_A_SINGLE, 2, 2, place, values, count);
    } else if (dtype_is_fp8(type)) {
        store_each(*type, AS_DESCRIBED, 1, 1, place, values, count);
    } else if (type->kind == KIND_FLOAT && type->size == 2) {
        store_each(*type, AS_DESCRIBED, 2, 2, place, values, count);
    } else if (type->id == DTYPE_F32) {
        store_each(*type, AS_SINGLE, 4, 4, place, values, count);
    } else if (type->id == DTYPE_C64) {
        store_each(*type, AS_SINGLE, 4, 8, place, values, count);
    } else if (type->id == DTYPE_C128) {
        store_each(*type, AS_IT_IS, 8, 16, place, values, count);
    } else if (type->size == 1) {
        store_each(*type, AS_IT_IS, 1, 1, place, values, count);
    } else if (type->size == 2) {
        store_each(*type, AS_IT_IS, 2, 2, place, values, count);
    } else if (type->size == 4) {
        store_each(*type, AS_IT_IS, 4, 4, place, values, count);
    } else {
        store_each(*type, AS_IT_IS, 8, 8, place, values, count);
    }
}

void scalars_store(const dtype *type, void *elements, int part, const scalar *values, int count) {
    store_batch(type, (char *)elements + (size_t)part * type->component->size, values, count);
}

/* Most outputs have one of these dtypes, for which a loop is many times faster than a call each. */
void scalars_load(const dtype *type, const void *elements, int part, scalar *values, int count) {
    const any_16_bits *halves = elements;
    const any_32_bits *words = elements;
    for (int i = 0; i < count; i++) {
        if (type->id == DTYPE_F32 || type->id == DTYPE_BF16) {
            float value = 0;
            memcpy(&value, &(uint32_t){type->size == 4 ? words[i] : (uint32_t)halves[i] << 16}, 4);
            values[i].real = value;
        } else if (type->id == DTYPE_F16 && (uint16_t)((halves[i] & 0x7FFF) - 0x400) < 0x7800) {
            uint64_t size = (halves[i] & 0x7FFFU) + ((uint64_t)(1023 - 15) << 10);
            values[i].bits = size << 42 | (uint64_t)(halves[i] >> 15) << 63;
        } else {
            values[i] = scalar_load(type, (const char *)elements + (size_t)i * type->size, part);
        }
    }
}

scalar scalar_highest(const dtype *type) {
    if (dtype_is_integer(type)) {
        return (scalar){.bits = UINT64_MAX >> (64 - 8 * type->size + (type->kind == KIND_SIGNED))};
    }
    return (scalar){.real = float_largest(type)};
}

scalar scalar_lowest(const dtype *type) {
    scalar highest = scalar_highest(type);
    if (dtype_is_integer(type)) {
        return (scalar){.bits = type->kind == KIND_SIGNED ? ~highest.bits : 0};
    }
    return (scalar){.real = -highest.real};
}

double real_grain(double value) {
    if (value == 0 || !isfinite(value)) {
        return INFINITY;
    }
    uint64_t significand = (scalar){.real = value}.bits | UINT64_C(1) << 52;
    return real_spacing(&dtypes[DTYPE_F64], value) * real_power(__builtin_ctzll(significand));
}

double real_round(const dtype *type, double nearest, double rest) {
    if (type->component->id == DTYPE_F64 || !isfinite(nearest)) {
        return nearest;
    }
    /* Rounding to odd first makes the second rounding the only one that counts. */
    if (rest != 0 && ((scalar){.real = nearest}.bits & 1) == 0) {
        nearest = nextafter(nearest, copysign(INFINITY, rest));
    }
    double limit = real_power(type->max_exponent);
    double size = fabs(nearest);
    if (size < limit) {
        double shift = real_spacing(type, size) * 0x1p52;
        size = size + shift - shift;
    }
    bool fits = size < limit && (type->has_infinity || size <= float_largest(type));
    return copysign(fits ? size : INFINITY, nearest);
}
