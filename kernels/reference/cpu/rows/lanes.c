#include "kernels/reference/cpu/rows/lanes.h"

#include "kernels/common/float_codec.h"

#include <math.h>

/* Elements may lie anywhere, in memory of any type. */
typedef uint16_t loose_16 __attribute__((may_alias, aligned(1)));
typedef uint32_t loose_32 __attribute__((may_alias, aligned(1)));
typedef uint64_t loose_64 __attribute__((may_alias, aligned(1)));

typedef union single {
    float real;
    uint32_t bits;
} single;

static inline uint64_t from_single(uint64_t bits) {
    return (lane){.real = (single){.bits = (uint32_t)bits}.real}.bits;
}

static inline uint64_t from_bfloat(uint64_t bits) {
    return from_single(bits << 16);
}

/* Masks stand for choices, so that a loop of these becomes vector code. */
static inline uint64_t from_half(uint64_t bits) {
    int64_t size = (int64_t)(bits & 0x7FFF);
    uint64_t bias = UINT64_C(1008) << 52;
    uint64_t normal = ((uint64_t)size << 42) + bias + (bias & -(uint64_t)(size >= 0x7C00));
    uint64_t small = (lane){.real = (double)(int)size * 0x1p-24}.bits;
    return (normal ^ ((normal ^ small) & -(uint64_t)(size < 0x400))) | bits >> 15 << 63;
}

static inline uint64_t unchanged(uint64_t bits) {
    return bits;
}

static inline uint64_t bits_at(const char *at, int size) {
    return size == 1   ? *(const uint8_t *)at
           : size == 2 ? *(const loose_16 *)at
           : size == 4 ? *(const loose_32 *)at
                       : *(const loose_64 *)at;
}

typedef struct strip {
    const char *first;
    int64_t step; /* in bytes */
    int count;
    uint64_t sign; /* the bit to extend, or 0 */
} strip;

/* Inlined, so that each use has a constant size and no call in its loops. */
__attribute__((always_inline)) static inline void load_each(uint64_t (*widen)(uint64_t), int size,
                                                            strip from, lane *restrict values) {
    if (from.step == size) {
#pragma omp simd
        for (int64_t i = 0; i < from.count; i++) {
            values[i].bits = widen((bits_at(from.first + i * size, size) ^ from.sign) - from.sign);
        }
        return;
    }
    for (int64_t i = 0; i < from.count; i++) {
        values[i].bits = (bits_at(from.first + i * from.step, size) ^ from.sign) - from.sign;
    }
#pragma omp simd
    for (int i = 0; i < from.count; i++) {
        values[i].bits = widen(values[i].bits);
    }
}

LANE_LOOPS static void load_strip(int code, int bits, const char *first, int64_t step, int count,
                                  lane *values) {
    strip from = {first, step, count, (uint64_t)(code == ASSAY_INT) << (bits - 1)};
    bool as_is = code == ASSAY_INT || code == ASSAY_UINT;
    if (bits == 64) {
        load_each(unchanged, 8, from, values);
    } else if (bits == 8) {
        load_each(unchanged, 1, from, values);
    } else if (as_is && bits == 16) {
        load_each(unchanged, 2, from, values);
    } else if (as_is) {
        load_each(unchanged, 4, from, values);
    } else if (bits == 32) {
        load_each(from_single, 4, from, values);
    } else if (code == ASSAY_BFLOAT) {
        load_each(from_bfloat, 2, from, values);
    } else {
        load_each(from_half, 2, from, values);
    }
}

static void load_fp8(assay_dtype type, const uint8_t *first, int64_t step, int count,
                     lane *values) {
    float_codec from =
        float_codec_of((assay_dtype){type.code == ASSAY_E4M3 ? ASSAY_E4M3 : ASSAY_E5M2, 8, 1});
    float_codec to = float_codec_of((assay_dtype){ASSAY_FLOAT, 64, 1});
    for (int i = 0; i < count; i++) {
        values[i].bits = float_convert(&from, &to, first[i * step]);
    }
}

void lanes_load(assay_dtype type, const void *first, int64_t stride, int count, int part,
                lane *values) {
    int bits = type.bits / lanes_per_element(type);
    const char *start = (const char *)first + part * bits / 8;
    int64_t step = stride * (type.bits / 8);
    if (bits == 8 && !lanes_are_integers(type)) {
        load_fp8(type, (const uint8_t *)start, step, count, values);
    } else {
        load_strip(type.code, bits, start, step, count, values);
    }
}

/* A 16-bit float with this many fraction bits. Going through float would round twice. */
static uint64_t to_short_float(double value, int fraction_bits) {
    int bias = (1 << (14 - fraction_bits)) - 1;
    uint64_t least = (uint64_t)(1024 - bias); /* a double's exponent field at the least normal */
    double overflow = (lane){.bits = (uint64_t)(1024 + bias) << 52}.real;
    lane magnitude = {.real = fabs(value) < overflow ? fabs(value) : overflow};
    uint64_t exponent = magnitude.bits >> 52 > least ? magnitude.bits >> 52 : least;
    /* The last place of this power of two is that of the result, so adding it does the rounding. */
    lane anchor = {.bits = (exponent + 52 - (uint64_t)fraction_bits) << 52};
    uint64_t units = (lane){.real = anchor.real + magnitude.real}.bits - anchor.bits;
    uint64_t size = isnan(value) ? 0x7FFF : units + ((exponent - least) << fraction_bits);
    return size | (signbit(value) ? 0x8000 : 0);
}

__attribute__((always_inline)) static inline void store_each(assay_dtype type, size_t size,
                                                             char *first, int64_t step, int count,
                                                             const lane *values) {
    for (int i = 0; i < count; i++) {
        uint64_t bits = values[i].bits;
        if (!lanes_are_integers(type) && size == 4) {
            bits = (single){.real = (float)values[i].real}.bits;
        } else if (!lanes_are_integers(type) && size == 2) {
            bits = to_short_float(values[i].real, type.code == ASSAY_BFLOAT ? 7 : 10);
        }
        memcpy(first + i * step, &bits, size);
    }
}

void lanes_store(assay_dtype type, void *first, int64_t stride, int count, const lane *values) {
    if (type.bits == 8) {
        store_each(type, 1, first, stride, count, values);
    } else if (type.bits == 16) {
        store_each(type, 2, first, 2 * stride, count, values);
    } else if (type.bits == 32) {
        store_each(type, 4, first, 4 * stride, count, values);
    } else {
        store_each(type, 8, first, 8 * stride, count, values);
    }
}

void lane_store(assay_dtype type, void *element, int part, lane value) {
    type.bits /= lanes_per_element(type);
    lanes_store(type, (char *)element + part * type.bits / 8, 1, 1, &value);
}
