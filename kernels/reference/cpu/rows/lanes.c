#include "kernels/reference/cpu/rows/lanes.h"

#include "kernels/common/float_codec.h"

#include <math.h>

static lane from_single(uint64_t bits) {
    float value = 0;
    memcpy(&value, &(uint32_t){(uint32_t)bits}, sizeof value);
    return (lane){.real = value};
}

static lane from_bfloat(uint64_t bits) {
    return from_single(bits << 16);
}

static lane from_half(uint64_t bits) {
    uint64_t size = bits & 0x7FFF;
    lane value = {.bits = (size << 42) + ((uint64_t)(size >= 0x7C00 ? 2016 : 1008) << 52)};
    if (size < 0x400) {
        value.real = (double)(int)size * 0x1p-24;
    }
    value.bits |= bits >> 15 << 63;
    return value;
}

static lane unchanged(uint64_t bits) {
    return (lane){.bits = bits};
}

/* Inlined, so that each use has a constant size and no call in its loop. */
__attribute__((always_inline)) static inline void load_each(lane (*widen)(uint64_t), size_t size,
                                                            const char *first, int64_t step,
                                                            int count, lane *values) {
    for (int i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, first + i * step, size);
        values[i] = widen(bits);
    }
}

static void load_words(int bits, const char *first, int64_t step, int count, lane *values) {
    if (bits == 8) {
        load_each(unchanged, 1, first, step, count, values);
    } else if (bits == 16) {
        load_each(unchanged, 2, first, step, count, values);
    } else if (bits == 32) {
        load_each(unchanged, 4, first, step, count, values);
    } else {
        load_each(unchanged, 8, first, step, count, values);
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
    if (lanes_are_integers(type) || bits == 64) {
        load_words(bits, start, step, count, values);
    } else if (bits == 8) {
        load_fp8(type, (const uint8_t *)start, step, count, values);
    } else if (bits == 32) {
        load_each(from_single, 4, start, step, count, values);
    } else if (type.code == ASSAY_BFLOAT) {
        load_each(from_bfloat, 2, start, step, count, values);
    } else {
        load_each(from_half, 2, start, step, count, values);
    }
    uint64_t sign = UINT64_C(1) << (bits - 1);
    for (int i = 0; type.code == ASSAY_INT && bits < 64 && i < count; i++) {
        values[i].bits = (values[i].bits ^ sign) - sign;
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

void lane_store(assay_dtype type, void *element, int part, lane value) {
    size_t size = type.bits / (type.code == ASSAY_COMPLEX ? 16U : 8U);
    if (!lanes_are_integers(type) && size == 4) {
        memcpy(&value, &(float){(float)value.real}, size);
    } else if (!lanes_are_integers(type) && size == 2) {
        value.bits = to_short_float(value.real, type.code == ASSAY_BFLOAT ? 7 : 10);
    }
    memcpy((char *)element + (size_t)part * size, &value, size);
}
