/* One generating step of the Philox generator, cut into packets: the values that one Philox block
 * gives, or a single Poisson value. */
#ifndef KERNELS_COMMON_PHILOX_FILL_H
#define KERNELS_COMMON_PHILOX_FILL_H

#include "kernels/common/philox_values.h"
#include "kernels/common/rng_script.h"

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

#endif
