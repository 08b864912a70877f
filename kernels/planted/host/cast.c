/* Faults in conversions between float formats. Each respells one element of the right answer. */
#include "kernels/common/float_codec.h"
#include "kernels/planted/fault.h"

#include <math.h>

/* An element, as patterns without their signs. */
typedef struct cast_element {
    const float_codec *from;
    const float_codec *to;
    int64_t index;
    uint64_t input;
    uint64_t result;
} cast_element;

static float_codec ieee_codec(uint8_t bits) {
    return float_codec_of((assay_dtype){ASSAY_FLOAT, bits, 1});
}

static double value_of(const float_codec *codec, uint64_t bits) {
    float_codec widest = ieee_codec(64);
    double value = 0;
    memcpy(&value, &(uint64_t){float_convert(codec, &widest, bits)}, sizeof value);
    return value;
}

static assay_status spoil(const assay_target *sound, assay_call *call,
                          uint64_t (*faulty)(const cast_element *)) {
    assay_status status = sound->run(call);
    const float_codec from = float_codec_of(call->inputs->dtype);
    const float_codec to = float_codec_of(call->outputs->dtype);
    for (int64_t i = 0; status == ASSAY_OK && i < call->inputs->shape[0]; i++) {
        uint64_t input = codec_load(&from, call->inputs->data, i * call->inputs->strides[0]);
        uint64_t result = codec_load(&to, call->outputs->data, i);
        cast_element each = {&from, &to, i, input & ~from.sign, result & ~to.sign};
        codec_store(&to, call->outputs->data, i, faulty(&each) ^ (result & to.sign));
    }
    return status;
}

static uint64_t through(const cast_element *each, uint8_t bits) {
    float_codec middle = ieee_codec(bits);
    return each->from->bits > bits && each->to->bits < bits
               ? float_convert(&middle, each->to, float_convert(each->from, &middle, each->input))
               : each->result;
}

static uint64_t through_f32(const cast_element *each) {
    return through(each, 32);
}

static uint64_t through_f16(const cast_element *each) {
    return through(each, 16);
}

static bool is_finite(const cast_element *each) {
    return each->input <= each->from->largest && each->result <= each->to->largest;
}

static uint64_t truncated(const cast_element *each) {
    return each->result - (is_finite(each) &&
                           value_of(each->to, each->result) > value_of(each->from, each->input));
}

static uint64_t ties_away(const cast_element *each) {
    double above = value_of(each->to, each->result + 1);
    double tie = (value_of(each->to, each->result) + above) / 2;
    return each->result +
           (is_finite(each) && isfinite(above) && tie == value_of(each->from, each->input));
}

static uint64_t ties_away_in_one_lane(const cast_element *each) {
    bool is_hit = each->index % 16 == 11 && each->result < 2 && each->to->bits == 8;
    return is_hit ? ties_away(each) : each->result;
}

static uint64_t sticky_bit_lost(const cast_element *each) {
    bool is_hit = each->from->bits == 64 && each->to->bits == 8 && is_finite(each);
    return is_hit ? float_convert(each->from, each->to, each->input & ~(UINT64_C(1) << 31))
                  : each->result;
}

static uint64_t saturated(const cast_element *each) {
    bool is_nan = isnan(value_of(each->from, each->input));
    return !is_nan && each->result > each->to->largest ? each->to->largest : each->result;
}

/* 240 is the largest value of an e4m3 that keeps its last binade for infinity and NaN. */
static uint64_t saturated_early(const cast_element *each) {
    uint64_t result = saturated(each);
    return !each->to->has_infinity && result > 0x77 && result <= each->to->largest ? 0x77 : result;
}

static uint64_t nan_saturated(const cast_element *each) {
    return each->to->bits == 8 && each->result > each->to->largest ? each->to->largest
                                                                   : saturated(each);
}

static uint64_t payload_cut(const cast_element *each) {
    int dropped = each->from->fraction_bits - each->to->fraction_bits;
    bool is_hit = dropped > 0 && each->to->has_infinity && each->from->has_infinity &&
                  each->input >> dropped == (each->from->largest + 1) >> dropped;
    return is_hit ? each->to->largest + 1 : each->result;
}

static uint64_t infinity_to_nan(const cast_element *each) {
    return each->input > each->from->largest ? each->to->sign - 1 : each->result;
}

static uint64_t flushed(const cast_element *each) {
    return each->result >> each->to->fraction_bits == 0 ? 0 : each->result;
}

static uint64_t underflow_sign_flipped(const cast_element *each) {
    return each->result == 0 && each->input != 0 ? each->to->sign : each->result;
}

static uint64_t last_binade_special(const cast_element *each) {
    return !each->from->has_infinity && each->input >= 0x78 ? each->to->sign - 1 : each->result;
}

/* As a shift by 64 or more does, on hardware that takes the count modulo 64. */
static uint64_t shift_wrapped(const cast_element *each) {
    double value = value_of(each->from, each->input);
    uint64_t raised = 0;
    memcpy(&raised, &(double){value * 0x1p64}, sizeof raised);
    float_codec widest = ieee_codec(64);
    return value * 0x1p64 < ldexp(1, 1 - each->to->bias) ? float_convert(&widest, each->to, raised)
                                                         : each->result;
}

static assay_status promise_to_saturate(const assay_target *sound, assay_call *call) {
    assay_status status = sound->supports(call);
    return status == ASSAY_OK ? assay_promise(call, "overflow=saturate") : status;
}

static assay_status promise_no_overflow(const assay_target *sound, assay_call *call) {
    assay_status status = sound->supports(call);
    call->promises[0] = '\0';
    return status;
}

#define SPOILER(faulty)                                                                            \
    static assay_status run_##faulty(const assay_target *sound, assay_call *call) {                \
        return spoil(sound, call, faulty);                                                         \
    }

SPOILER(through_f32)
SPOILER(through_f16)
SPOILER(truncated)
SPOILER(ties_away)
SPOILER(ties_away_in_one_lane)
SPOILER(sticky_bit_lost)
SPOILER(saturated)
SPOILER(saturated_early)
SPOILER(nan_saturated)
SPOILER(payload_cut)
SPOILER(infinity_to_nan)
SPOILER(flushed)
SPOILER(underflow_sign_flipped)
SPOILER(last_binade_special)
SPOILER(shift_wrapped)

PLANTED_FAULTS(cast) = {
    {"cast-through-f32", "format codec", "cast", "f64 is rounded to f32 first",
     .run = run_through_f32},
    {"cast-through-f16", "format codec", "cast", "FP8 is reached through f16",
     .run = run_through_f16},
    {"cast-truncates", "format codec", "cast", "values are cut toward zero", .run = run_truncated},
    {"cast-ties-away", "format codec", "cast", "ties go away from zero", .run = run_ties_away},
    {"cast-one-lane", "format codec", "cast",
     "likewise, only for FP8's least tie, in one lane of 16", .run = run_ties_away_in_one_lane},
    {"cast-loses-sticky-bit", "format codec", "cast", "rounding f64 to FP8 overlooks one low bit",
     .run = run_sticky_bit_lost},
    {"cast-saturates", "format codec", "cast", "overflow saturates, against the promise",
     .run = run_saturated},
    {"cast-saturates-at-240", "format codec", "cast", "e4m3 saturates a binade early",
     .run = run_saturated_early, .supports = promise_to_saturate},
    {"cast-saturates-nan", "format codec", "cast", "saturation to FP8 takes NaN with it",
     .run = run_nan_saturated, .supports = promise_to_saturate},
    {"cast-cuts-payload", "format codec", "cast", "a NaN with only low bits set becomes infinite",
     .run = run_payload_cut},
    {"cast-infinity-to-nan", "format codec", "cast",
     "infinity becomes NaN, with no promise about overflow", .run = run_infinity_to_nan,
     .supports = promise_no_overflow},
    {"cast-flushes", "subnormals", "cast", "subnormal results become zero, undeclared",
     .run = run_flushed},
    {"cast-underflow-sign", "format codec", "cast", "underflow gives a zero of the other sign",
     .run = run_underflow_sign_flipped},
    {"cast-e4m3-as-ieee", "format codec", "cast", "the last binade of e4m3 is read as NaN",
     .run = run_last_binade_special},
    {"cast-shift-wraps", "format codec", "cast", "values far below the range come back into it",
     .run = run_shift_wrapped},
    {0},
};
