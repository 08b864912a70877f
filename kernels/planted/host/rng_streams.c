/* Faults that only a generator's own values can give away. The target does not say which generator
 * it is, and promises nothing about offsets or successive calls. */
#include "kernels/planted/fault.h"

#include <math.h>
#include <stdbool.h>

enum { ATTRIBUTES_MAX = 32 };

/* The call with the first `count` of `attributes` before its own, which they hide. */
static assay_call led_by(const assay_call *call, assay_attribute attributes[ATTRIBUTES_MAX],
                         int32_t count) {
    memcpy(attributes + count, call->attributes,
           (size_t)call->attribute_count * sizeof *attributes);
    assay_call led = *call;
    led.attributes = attributes;
    led.attribute_count += count;
    return led;
}

static assay_status promise_little(const assay_target *sound, assay_call *call) {
    bool plain = !assay_op_is(call, "rng.script") &&
                 assay_attribute_find(call, "generator") == NULL &&
                 assay_attribute_find(call, "offset") == NULL;
    assay_status status = plain ? sound->supports(call) : ASSAY_UNSUPPORTED;
    call->promises[0] = '\0';
    return status == ASSAY_OK ? assay_promise(call, "seed=yes random_bits=53") : status;
}

static assay_status promise_never_one(const assay_target *sound, assay_call *call) {
    assay_status status = promise_little(sound, call);
    return status == ASSAY_OK ? assay_promise(call, "range=closed-open") : status;
}

/* Each call moves the counter on by `advance` of its count. */
static assay_status run_advancing(const assay_target *sound, const assay_call *call,
                                  int64_t (*advance)(int64_t count)) {
    int64_t position = 0;
    assay_attribute attributes[ATTRIBUTES_MAX] = {{"offset", ASSAY_INTEGERS, 1, &position}};
    assay_call single = led_by(call, attributes, 1);
    single.output_count = 1;
    assay_status status = ASSAY_OK;
    for (int32_t i = 0; i < call->output_count && status == ASSAY_OK; i++) {
        single.outputs = &call->outputs[i];
        status = sound->run(&single);
        position += advance(assay_element_count(single.outputs));
    }
    return status;
}

static int64_t not_at_all(int64_t count) {
    (void)count;
    return 0;
}

static int64_t by_whole_blocks_if_long(int64_t count) {
    return count > 256 ? count / 4 * 4 : count;
}

static int64_t by_one_pass_of_the_grid(int64_t count) {
    return count < 1 << 20 ? count : 1 << 20;
}

static assay_status calls_repeat(const assay_target *sound, assay_call *call) {
    return run_advancing(sound, call, not_at_all);
}

static assay_status calls_share_block(const assay_target *sound, assay_call *call) {
    return run_advancing(sound, call, by_whole_blocks_if_long);
}

static assay_status long_calls_overlap(const assay_target *sound, assay_call *call) {
    return run_advancing(sound, call, by_one_pass_of_the_grid);
}

static assay_status seed_joins_counter(const assay_target *sound, assay_call *call) {
    int64_t seed = attribute_integer(call, "seed", 0);
    const int64_t values[] = {seed & ~INT64_C(0xFFFF), seed & 0xFFFF};
    assay_attribute attributes[ATTRIBUTES_MAX] = {{"seed", ASSAY_INTEGERS, 1, &values[0]},
                                                  {"offset", ASSAY_INTEGERS, 1, &values[1]}};
    assay_call moved = led_by(call, attributes, 2);
    return sound->run(&moved);
}

/* Runs the sound target, and then has `spoil` change each output whose values have `bits` bits. */
static assay_status run_and_spoil(const assay_target *sound, assay_call *call, int bits,
                                  void (*spoil)(void *values, int64_t count)) {
    assay_status status = sound->run(call);
    for (int32_t i = 0; i < call->output_count && call->outputs->dtype.bits == bits; i++) {
        spoil(call->outputs[i].data, assay_element_count(&call->outputs[i]));
    }
    return status;
}

static void count_blocks_in_f32(void *values, int64_t count) {
    uint32_t *words = values;
    for (int64_t i = INT64_C(4) << 24; i < count; i++) {
        int64_t block = i / 4;
        int64_t rounded = 4 * (int64_t)(float)block + i % 4;
        words[i] = words[rounded < count ? rounded : i];
    }
}

static void start_again(void *values, int64_t count) {
    enum { PERIOD = (1 << 23) - 1 };
    uint32_t *words = values;
    for (int64_t i = PERIOD; i < count; i++) {
        words[i] = words[i - PERIOD];
    }
}

static void alternate_low_bit(void *values, int64_t count) {
    uint32_t *words = values;
    for (int64_t i = 0; i < count; i++) {
        words[i] = (words[i] & ~1U) | (uint32_t)(i & 1);
    }
}

static void keep_23_bits(void *values, int64_t count) {
    float *uniform = values;
    for (int64_t i = 0; i < count; i++) {
        uniform[i] = (float)(int32_t)(uniform[i] * 0x1p23F) * 0x1p-23F;
    }
}

static void scale_22_bits(void *values, int64_t count) {
    float *uniform = values;
    for (int64_t i = 0; i < count; i++) {
        uniform[i] = (float)(int32_t)(uniform[i] * 4000036) / 4000037;
    }
}

static void round_to_f32(void *values, int64_t count) {
    double *normal = values;
    for (int64_t i = 0; i < count; i++) {
        normal[i] = (float)normal[i];
    }
}

/* A pair's radius is sqrt(-2 ln u), and a u below 2^-24 would have been cut to zero. */
static void take_log_of_zero(void *values, int64_t count) {
    float *normal = values;
    for (int64_t i = 0; i + 1 < count; i += 2) {
        float square = normal[i] * normal[i] + normal[i + 1] * normal[i + 1];
        normal[i] *= square > 48 * (float)M_LN2 ? INFINITY : 1;
    }
}

static assay_status counter_in_f32(const assay_target *sound, assay_call *call) {
    return run_and_spoil(sound, call, 32, count_blocks_in_f32);
}

static assay_status short_period(const assay_target *sound, assay_call *call) {
    return run_and_spoil(sound, call, 32, start_again);
}

static assay_status low_bit_alternates(const assay_target *sound, assay_call *call) {
    return run_and_spoil(sound, call, 32, alternate_low_bit);
}

static assay_status last_bit_missing(const assay_target *sound, assay_call *call) {
    return run_and_spoil(sound, call, 32, keep_23_bits);
}

static assay_status few_values(const assay_target *sound, assay_call *call) {
    return run_and_spoil(sound, call, 32, scale_22_bits);
}

static assay_status doubles_from_floats(const assay_target *sound, assay_call *call) {
    return run_and_spoil(sound, call, 64, round_to_f32);
}

static assay_status log_of_zero(const assay_target *sound, assay_call *call) {
    bool standard =
        assay_attribute_find(call, "mean") == NULL && assay_attribute_find(call, "stddev") == NULL;
    return standard ? run_and_spoil(sound, call, 32, take_log_of_zero) : sound->run(call);
}

PLANTED_FAULTS(rng_streams) = {
    {"calls-repeat", "RNG overlap", "rng.normal", "every call gives the same values", calls_repeat,
     .supports = promise_little},
    {"calls-share-block", "RNG overlap", "rng.uniform",
     "a long call counts only its whole blocks of four", calls_share_block,
     .supports = promise_little},
    {"long-calls-overlap", "RNG overlap", "rng.uniform",
     "a call advances the counter by 2^20 at most", long_calls_overlap, .supports = promise_little},
    {"seed-joins-counter", "RNG overlap", "rng.uniform",
     "adds the seed's low bits to its counter, so the next seed gives the same stream moved by one",
     seed_joins_counter, .supports = promise_little},
    {"short-period", "RNG period", "rng.uniform", "starts again after 2^23 - 1 values",
     short_period, .supports = promise_little},
    {"counter-in-f32", "RNG period", "rng.uniform", "counts its blocks of four in an f32",
     counter_in_f32, .supports = promise_little},
    {"low-bit-alternates", "RNG period", "rng.raw", "the lowest bit has a period of two",
     low_bit_alternates, .supports = promise_little},
    {"rounds-to-one", "RNG range", "rng.uniform", "promises [0, 1), but one f32 in 2^25 is 1",
     .supports = promise_never_one},
    {"log-of-zero", "RNG range", "rng.normal", "one pair of f32 in 2^24 has an infinite radius",
     log_of_zero, .supports = promise_little},
    {"last-bit-missing", "RNG bits", "rng.uniform", "promises 24 random bits in f32, and has 23",
     last_bit_missing, .supports = promise_little},
    {"few-values", "RNG bits", "rng.uniform", "divides one of four million integers by their count",
     few_values, .supports = promise_little},
    {"doubles-from-floats", "RNG bits", "rng.normal", "computes f64 values in f32",
     doubles_from_floats, .supports = promise_little},
    {0},
};
