#include "reference/scalars.h"

#include "reference/wide_vectors.h"

#include <math.h>

/* These may lie anywhere, in memory of any type. */
typedef uint16_t any_16_bits __attribute__((may_alias, aligned(1)));
typedef uint32_t any_32_bits __attribute__((may_alias, aligned(1)));
typedef uint64_t any_64_bits __attribute__((may_alias, aligned(1)));

/* Written without branches, so that a loop of them becomes vector code. */
static inline uint16_t half_bits(scalar value) {
    uint64_t size = value.bits << 1 >> 1;
    uint64_t normal = (size >> 42) - ((1023 - 15) << 10);
    /* Adding 2^28 leaves the units of 2^-24 in the lowest bits. */
    uint64_t subnormal = (scalar){.real = fabs(value.real) + 0x1p28}.bits & 0x3FF;
    uint64_t special = 0x7C00 | (size >> 42 & 0x200);
    uint64_t is_small = -(uint64_t)((int64_t)normal < 0x400);
    uint64_t is_special = -(uint64_t)((int64_t)normal >= 0x7C00);
    uint64_t bits =
        (subnormal & is_small) | (special & is_special) | (normal & ~(is_small | is_special));
    return (uint16_t)(bits | value.bits >> 63 << 15);
}

static inline uint32_t single_bits(scalar value) {
    union {
        float real;
        uint32_t bits;
    } narrow = {.real = (float)value.real};
    return narrow.bits;
}

static inline uint64_t bits_in(dtype_id id, scalar value) {
    return id == DTYPE_F16    ? half_bits(value)
           : id == DTYPE_BF16 ? single_bits(value) >> 16
           : id == DTYPE_F32  ? single_bits(value)
                              : value.bits;
}

/* Inlined, so that each use has a constant type, size and step. */
__attribute__((always_inline)) static inline void store_each(dtype_id id, size_t size, size_t step,
                                                             char *restrict place,
                                                             const scalar *values, int count) {
#pragma omp simd
    for (int i = 0; i < count; i++) {
        uint64_t bits = bits_in(id, values[i]);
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
    if (type->id == DTYPE_F16) {
        store_each(DTYPE_F16, 2, 2, place, values, count);
    } else if (type->id == DTYPE_BF16) {
        store_each(DTYPE_BF16, 2, 2, place, values, count);
    } else if (type->id == DTYPE_F32) {
        store_each(DTYPE_F32, 4, 4, place, values, count);
    } else if (type->id == DTYPE_C64) {
        store_each(DTYPE_F32, 4, 8, place, values, count);
    } else if (type->id == DTYPE_C128) {
        store_each(DTYPE_F64, 8, 16, place, values, count);
    } else if (type->size == 1) {
        store_each(DTYPE_U8, 1, 1, place, values, count);
    } else if (type->size == 2) {
        store_each(DTYPE_U16, 2, 2, place, values, count);
    } else if (type->size == 4) {
        store_each(DTYPE_U32, 4, 4, place, values, count);
    } else {
        store_each(DTYPE_U64, 8, 8, place, values, count);
    }
}

void scalars_store(const dtype *type, void *elements, int part, const scalar *values, int count) {
    store_batch(type, (char *)elements + (size_t)part * type->component->size, values, count);
}

scalar scalar_highest(const dtype *type) {
    if (dtype_is_integer(type)) {
        return (scalar){.bits = UINT64_MAX >> (64 - 8 * type->size + (type->kind == KIND_SIGNED))};
    }
    return (scalar){.real =
                        (2 - real_power(1 - type->precision)) * real_power(type->max_exponent - 1)};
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
    return copysign(size < limit ? size : INFINITY, nearest);
}
