/* All of the rng part of `native` and `cpu` but the loop that fills an output, as C that CUDA also
 * compiles.
 *
 * Every value is a function of the seed and its own index, so no launch shape, offset or split can
 * change it. Indices map to counters as in cuRAND's host API, whose raw and uniform output this
 * equals bit for bit. */
#ifndef KERNELS_COMMON_PHILOX_GENERATOR_H
#define KERNELS_COMMON_PHILOX_GENERATOR_H

#include "kernels/common/rng_script.h"

#include <math.h>
#include <stdint.h>

#ifdef __CUDACC__
#define PHILOX_FUNCTION static __host__ __device__ __forceinline__
#else
#define PHILOX_FUNCTION static inline
#endif

typedef struct philox_block {
    uint32_t x, y, z, w;
} philox_block;

PHILOX_FUNCTION philox_block philox_mix(uint64_t seed, uint64_t low, uint32_t z, uint32_t w) {
    philox_block block = {(uint32_t)low, (uint32_t)(low >> 32), z, w};
    for (uint32_t round = 0; round < 10; round++) {
        uint64_t from_x = (uint64_t)block.x * 0xD2511F53U;
        uint64_t from_z = (uint64_t)block.z * 0xCD9E8D57U;
        block.x = (uint32_t)(from_z >> 32) ^ block.y ^ ((uint32_t)seed + round * 0x9E3779B9U);
        block.z =
            (uint32_t)(from_x >> 32) ^ block.w ^ ((uint32_t)(seed >> 32) + round * 0xBB67AE85U);
        block.y = (uint32_t)from_z;
        block.w = (uint32_t)from_x;
    }
    return block;
}

/* The block behind the 32-bit values 4 * index to 4 * index + 3. There are 65536 subsequences. */
PHILOX_FUNCTION philox_block philox_narrow_block(uint64_t seed, uint64_t index) {
    return philox_mix(seed, index >> 16, (uint32_t)index & 0xffff, 0);
}

/* The block behind the doubles 2 * index and 2 * index + 1. A subsequence gives two blocks in a
 * row. */
PHILOX_FUNCTION philox_block philox_wide_block(uint64_t seed, uint64_t index) {
    return philox_mix(seed, (index >> 17 << 1) | (index & 1), (uint32_t)(index >> 1) & 0xffff, 0);
}

PHILOX_FUNCTION float philox_float(uint32_t word) {
    return (float)word * 0x1p-32F + 0x1p-33F;
}

PHILOX_FUNCTION double philox_double(uint32_t low, uint32_t high) {
    return (double)(int64_t)(low ^ ((uint64_t)high << 21)) * 0x1p-53 + 0x1p-54;
}

/* Box and Muller's method. The angle is taken in [-pi, pi], where the GPU's sine unit is at its
 * best: reading the word as signed subtracts the whole turn for nothing. */
PHILOX_FUNCTION void philox_normal_floats(uint32_t first, uint32_t second, float pair[2]) {
    float square = -2 * logf(philox_float(first));
    float angle = (float)(int32_t)second * (float)(M_PI * 0x1p-31);
#ifdef __CUDA_ARCH__
    float radius;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(radius) : "f"(square));
    pair[0] = radius * __sinf(angle);
    pair[1] = radius * __cosf(angle);
#else
    pair[0] = sqrtf(square) * sinf(angle);
    pair[1] = sqrtf(square) * cosf(angle);
#endif
}

PHILOX_FUNCTION void philox_normal_doubles(philox_block block, double pair[2]) {
    double radius = sqrt(-2 * log(philox_double(block.x, block.y)));
    double turn = philox_double(block.z, block.w);
#ifdef __CUDA_ARCH__
    sincospi(2 * turn, &pair[0], &pair[1]);
#else
    sincos(2 * M_PI * (turn > 0.5 ? turn - 1 : turn), &pair[0], &pair[1]);
#endif
    pair[0] *= radius;
    pair[1] *= radius;
}

/* By Stirling's series from 10 up, arranged so that nothing cancels at large rates. */
PHILOX_FUNCTION double poisson_log_probability(double rate, double count) {
    if (count < 10) {
        double probability = 1;
        for (int factor = 1; factor <= (int)count; factor++) {
            probability *= rate / factor;
        }
        return log(probability) - rate;
    }
    double square = count * count;
    double series = (1.0 / 12 - (1.0 / 360 - 1 / (1260 * square)) / square) / count;
    return (count - rate) - count * log1p((count - rate) / rate) - log(2 * M_PI * count) / 2 -
           series;
}

PHILOX_FUNCTION double poisson_by_inversion(double rate, double uniform) {
    double probability = exp(-rate);
    int count = 0;
    /* Rounding can leave the probabilities' sum short of a uniform value that is nearly 1. */
    while (uniform > probability && probability > 0x1p-56) {
        uniform -= probability;
        probability *= rate / ++count;
    }
    return count;
}

/* Inversion below rate 10, and from there Hörmann's transformed rejection (PTRS, 1993), which is
 * exact at any rate. A counter whose last word is 1 serves no other distribution. */
PHILOX_FUNCTION double philox_poisson(uint64_t seed, uint64_t index, double rate) {
    if (rate < 10) {
        philox_block block = philox_mix(seed, index, 0, 1);
        return poisson_by_inversion(rate, philox_double(block.x, block.y));
    }
    double b = 0.931 + 2.53 * sqrt(rate);
    double a = -0.059 + 0.02483 * b;
    /* An attempt fails at most one time in four, so the limit is never reached. */
    for (uint32_t attempt = 0; attempt < 256; attempt++) {
        philox_block block = philox_mix(seed, index, attempt, 1);
        double u = philox_double(block.x, block.y) - 0.5;
        double v = philox_double(block.z, block.w);
        double margin = 0.5 - fabs(u);
        double count = floor((2 * a / margin + b) * u + rate + 0.43);
        if (margin >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2)) {
            return count;
        }
        if (count < 0 || (margin < 0.013 && v > margin)) {
            continue;
        }
        double height = v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (margin * margin) + b);
        if (log(height) <= poisson_log_probability(rate, count)) {
            return count;
        }
    }
    return floor(rate);
}

/* One generating step of the Philox generator, cut into packets: the values that one Philox block
 * gives, or a single Poisson value. */
typedef struct philox_fill {
    rng_action action;
    assay_dtype type;
    uint64_t seed;
    uint64_t first; /* the index in the stream of output[0] */
    uint64_t count;
    double mean;
    double stddev;
    double rate;
    void *output;
} philox_fill;

typedef union philox_packet {
    philox_block block;
    uint32_t u32[4];
    uint64_t u64[2];
    float f32[4];
    double f64[2];
} philox_packet;

/* These take the action and the width apart from the fill, so that a kernel can fix them. */
PHILOX_FUNCTION uint64_t philox_packet_length(rng_action action, bool wide) {
    return action == RNG_POISSON ? 1 : wide ? 2 : 4;
}

PHILOX_FUNCTION philox_packet philox_narrow_packet(const philox_fill *fill, rng_action action,
                                                   uint64_t index) {
    philox_packet packet;
    philox_block block = philox_narrow_block(fill->seed, index);
    if (action == RNG_RAW) {
        packet.block = block;
    } else if (action == RNG_UNIFORM) {
        packet.f32[0] = philox_float(block.x);
        packet.f32[1] = philox_float(block.y);
        packet.f32[2] = philox_float(block.z);
        packet.f32[3] = philox_float(block.w);
    } else {
        philox_normal_floats(block.x, block.y, &packet.f32[0]);
        philox_normal_floats(block.z, block.w, &packet.f32[2]);
        for (int i = 0; i < 4; i++) {
            float value = (float)fill->mean + (float)fill->stddev * packet.f32[i];
            packet.f32[i] = action == RNG_LOGNORMAL ? expf(value) : value;
        }
    }
    return packet;
}

PHILOX_FUNCTION philox_packet philox_wide_packet(const philox_fill *fill, rng_action action,
                                                 uint64_t index) {
    philox_packet packet;
    philox_block block = philox_wide_block(fill->seed, index);
    if (action == RNG_UNIFORM) {
        packet.f64[0] = philox_double(block.x, block.y);
        packet.f64[1] = philox_double(block.z, block.w);
    } else {
        philox_normal_doubles(block, packet.f64);
        for (int i = 0; i < 2; i++) {
            double value = fill->mean + fill->stddev * packet.f64[i];
            packet.f64[i] = action == RNG_LOGNORMAL ? exp(value) : value;
        }
    }
    return packet;
}

PHILOX_FUNCTION philox_packet philox_poisson_packet(const philox_fill *fill, bool wide,
                                                    uint64_t index) {
    philox_packet packet = {{0, 0, 0, 0}};
    double count = philox_poisson(fill->seed, index, fill->rate);
    if (fill->type.code == ASSAY_FLOAT && wide) {
        packet.f64[0] = count;
    } else if (fill->type.code == ASSAY_FLOAT) {
        packet.f32[0] = (float)count;
    } else {
        packet.u64[0] = (uint64_t)count;
    }
    return packet;
}

PHILOX_FUNCTION philox_packet philox_packet_at(const philox_fill *fill, rng_action action,
                                               bool wide, uint64_t index) {
    return action == RNG_POISSON ? philox_poisson_packet(fill, wide, index)
           : wide                ? philox_wide_packet(fill, action, index)
                                 : philox_narrow_packet(fill, action, index);
}

/* How many packets hold some of the output. */
PHILOX_FUNCTION uint64_t philox_packet_count(const philox_fill *fill, rng_action action,
                                             bool wide) {
    uint64_t length = philox_packet_length(action, wide);
    return (fill->first % length + fill->count + length - 1) / length;
}

/* Makes the `number`th of those packets and stores its share, value by value. */
PHILOX_FUNCTION void philox_store_packet(const philox_fill *fill, rng_action action, bool wide,
                                         uint64_t number) {
    uint64_t length = philox_packet_length(action, wide);
    philox_packet packet = philox_packet_at(fill, action, wide, fill->first / length + number);
    for (uint64_t i = 0; i < length; i++) {
        /* A place before the output wraps round to beyond it. */
        uint64_t place = number * length + i - fill->first % length;
        if (place < fill->count && wide) {
            ((uint64_t *)fill->output)[place] = packet.u64[i];
        } else if (place < fill->count) {
            ((uint32_t *)fill->output)[place] = packet.u32[i];
        }
    }
}

#ifdef __cplusplus
extern "C" {
#endif

#define PHILOX_ATTRIBUTES "generator ordering seed offset mean stddev rate calls blocks steps"

typedef assay_status philox_filler(assay_call *call, const philox_fill *fill);

assay_status philox_supports(assay_call *call);

/* Takes the steps of the call, and gives each one's status as cuRAND would. */
assay_status philox_run(assay_call *call, philox_filler *filler, int32_t statuses[RNG_STEPS_MAX]);

#ifdef __cplusplus
}
#endif

#endif
