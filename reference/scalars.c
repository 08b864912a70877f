#include "reference/scalars.h"

#include <math.h>

static uint16_t half_bits(double value) {
    uint64_t sign = (scalar){.real = value}.bits >> 48 & 0x8000;
    if (!isfinite(value)) {
        return (uint16_t)(sign | (isnan(value) ? 0x7E00 : 0x7C00));
    }
    double size = fabs(value);
    if (size < 0x1p-14) {
        return (uint16_t)(sign | (uint64_t)(int)(size * 0x1p24));
    }
    return (uint16_t)(sign | (((scalar){.real = size}.bits >> 42) - ((1023 - 15) << 10)));
}

static uint32_t single_bits(double value) {
    float narrow = (float)value;
    uint32_t bits = 0;
    memcpy(&bits, &narrow, sizeof bits);
    return bits;
}

static uint64_t bits_of_half(scalar value) {
    return half_bits(value.real);
}

static uint64_t bits_of_bfloat(scalar value) {
    return single_bits(value.real) >> 16;
}

static uint64_t bits_of_single(scalar value) {
    return single_bits(value.real);
}

static uint64_t bits_as_they_are(scalar value) {
    return value.bits;
}

/* Inlined, so that each use has a constant size and no call in its loop. */
__attribute__((always_inline)) static inline void store_each(uint64_t (*bits_of)(scalar),
                                                             size_t size, char *place, size_t step,
                                                             const scalar *values, int count) {
    for (int i = 0; i < count; i++, place += step) {
        uint64_t bits = bits_of(values[i]);
        memcpy(place, &bits, size);
    }
}

void scalars_store(const dtype *type, void *elements, int part, const scalar *values, int count) {
    const dtype *real = type->component;
    char *place = (char *)elements + (size_t)part * real->size;
    if (real->id == DTYPE_F16) {
        store_each(bits_of_half, 2, place, type->size, values, count);
    } else if (real->id == DTYPE_BF16) {
        store_each(bits_of_bfloat, 2, place, type->size, values, count);
    } else if (real->id == DTYPE_F32) {
        store_each(bits_of_single, 4, place, type->size, values, count);
    } else if (real->size == 1) {
        store_each(bits_as_they_are, 1, place, type->size, values, count);
    } else if (real->size == 2) {
        store_each(bits_as_they_are, 2, place, type->size, values, count);
    } else if (real->size == 4) {
        store_each(bits_as_they_are, 4, place, type->size, values, count);
    } else {
        store_each(bits_as_they_are, 8, place, type->size, values, count);
    }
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
