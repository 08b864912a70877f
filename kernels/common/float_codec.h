/* Converts between float formats on the bit patterns, with integers alone, on a CPU or a GPU. */
#ifndef KERNELS_COMMON_FLOAT_CODEC_H
#define KERNELS_COMMON_FLOAT_CODEC_H

#include <assay/target.h>
#include <stdbool.h>

#ifdef __CUDACC__
#define CODEC_FUNCTION __host__ __device__ static inline
#else
#define CODEC_FUNCTION static inline
#endif

typedef struct float_codec {
    int bits;
    int fraction_bits;
    int bias;
    uint64_t sign;
    /* The pattern of the largest finite value. The next is infinity, or in e4m3 the one NaN. */
    uint64_t largest;
    bool has_infinity;
} float_codec;

static inline float_codec float_codec_of(assay_dtype type) {
    int exponent_bits = type.code == ASSAY_E4M3                        ? 4
                        : type.bits == 64                              ? 11
                        : type.bits == 32 || type.code == ASSAY_BFLOAT ? 8
                                                                       : 5;
    float_codec codec;
    codec.bits = type.bits;
    codec.fraction_bits = type.bits - 1 - exponent_bits;
    codec.bias = (1 << (exponent_bits - 1)) - 1;
    codec.sign = UINT64_C(1) << (type.bits - 1);
    codec.has_infinity = type.code != ASSAY_E4M3;
    codec.largest = codec.sign - 1 - (codec.has_infinity ? UINT64_C(1) << codec.fraction_bits : 1);
    return codec;
}

CODEC_FUNCTION uint64_t codec_load(const float_codec *codec, const void *elements, int64_t index) {
    return codec->bits == 8    ? ((const uint8_t *)elements)[index]
           : codec->bits == 16 ? ((const uint16_t *)elements)[index]
           : codec->bits == 32 ? ((const uint32_t *)elements)[index]
                               : ((const uint64_t *)elements)[index];
}

CODEC_FUNCTION void codec_store(const float_codec *codec, void *elements, int64_t index,
                                uint64_t bits) {
    if (codec->bits == 8) {
        ((uint8_t *)elements)[index] = (uint8_t)bits;
    } else if (codec->bits == 16) {
        ((uint16_t *)elements)[index] = (uint16_t)bits;
    } else if (codec->bits == 32) {
        ((uint32_t *)elements)[index] = (uint32_t)bits;
    } else {
        ((uint64_t *)elements)[index] = bits;
    }
}

CODEC_FUNCTION int codec_leading_zeros(uint64_t word) {
#ifdef __CUDA_ARCH__
    return __clzll((long long)word);
#else
    return __builtin_clzll(word);
#endif
}

/* Rounds to nearest even. Overflow gives infinity, or NaN where there is none. */
CODEC_FUNCTION uint64_t float_convert(const float_codec *from, const float_codec *to,
                                      uint64_t bits) {
    uint64_t sign = bits & from->sign ? to->sign : 0;
    uint64_t size = bits & (from->sign - 1);
    if (size > from->largest) {
        bool is_infinite = from->has_infinity && size == from->largest + 1;
        return sign | (is_infinite ? to->largest + 1 : to->sign - 1);
    }
    if (size == 0) {
        return sign;
    }
    /* Binades count from 0, which holds the least normal numbers and the subnormals. */
    int field = (int)(size >> from->fraction_bits);
    int binade = field > 0 ? field - 1 : 0;
    uint64_t significand = size - ((uint64_t)binade << from->fraction_bits);
    int shift = codec_leading_zeros(significand) - 1;
    significand <<= shift;
    binade += to->bias - from->bias + 62 - from->fraction_bits - shift;
    int dropped = 62 - to->fraction_bits - (binade < 0 ? binade : 0);
    if (dropped > 63) {
        return sign;
    }
    uint64_t almost_half = (UINT64_C(1) << (dropped - 1)) - 1;
    size = (significand + almost_half + (significand >> dropped & 1)) >> dropped;
    size += (uint64_t)(binade < 0 ? 0 : binade) << to->fraction_bits;
    return sign | (size > to->largest ? to->largest + 1 : size);
}

#endif
