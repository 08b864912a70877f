#include "suites/families/cast/inputs.h"

#include "reference/draws.h"
#include "reference/scalars.h"

/* Each index counts magnitudes, and its lowest bit is the sign. A step is the interval from one
 * value of the output dtype to the next; the tie is its middle. */
enum {
    PER_BINADE = 16,      /* inputs in each binade of the source */
    PLACES_IN_STEP = 7,   /* besides those at a single bit's distance from the tie */
    STEPS_PER_BINADE = 64 /* of f32, which has too many to take them all */
};

static int fraction_bits(const dtype *type) {
    return type->precision - 1;
}

static int64_t binades(const dtype *type) {
    return INT64_C(1) << (type->bits - type->precision);
}

/* Both ends of a binade, and then seeded fractions. */
static uint64_t pattern_in_binade(const dtype *type, uint64_t seed, int64_t binade, int64_t place) {
    uint64_t last = (UINT64_C(1) << fraction_bits(type)) - 1;
    uint64_t drawn = draws_at(seed, (uint64_t)binade, (uint64_t)place).word[0];
    uint64_t fraction = place < 2   ? (uint64_t)place
                        : place < 4 ? last + 2 - (uint64_t)place
                                    : drawn;
    return (uint64_t)binade << fraction_bits(type) | (fraction & last);
}

/* A subnormal and a NaN for each bit of the fraction. */
static uint64_t lone_bit(const dtype *type, int64_t index) {
    uint64_t binade = index % 2 == 0 ? 0 : (uint64_t)binades(type) - 1;
    return binade << fraction_bits(type) | UINT64_C(1) << (index / 2);
}

static int64_t step_count(const cast_inputs *inputs) {
    const dtype *to = inputs->to;
    if (to->size > inputs->from->size) {
        return 0;
    }
    return to->size <= 2 ? (int64_t)to->largest_bits + 1 : (binades(to) - 1) * STEPS_PER_BINADE;
}

/* Rounding must see every bit below the tie's. FP8 has so few steps that each takes all those
 * bits; the steps of the other dtypes take one each, in turn. */
static int bits_per_step(const cast_inputs *inputs) {
    return inputs->to->size == 1 ? fraction_bits(inputs->from) : 1;
}

static int64_t inputs_per_step(const cast_inputs *inputs) {
    return PLACES_IN_STEP + 2 * bits_per_step(inputs);
}

/* The source's pattern for the point `part` of the way along the step that starts at a pattern. */
static uint64_t along_step(const cast_inputs *inputs, uint64_t start, double part) {
    double low = element_load_real(inputs->to, &start, 0);
    uint64_t bits = 0;
    element_store_real(inputs->from, &bits, 0, low + part * real_spacing(inputs->to, low));
    return bits;
}

static uint64_t input_in_step(const cast_inputs *inputs, int64_t step, int64_t place,
                              uint64_t sign) {
    uint64_t start = inputs->to->size <= 2
                         ? (uint64_t)step
                         : pattern_in_binade(inputs->to, inputs->seed, step / STEPS_PER_BINADE,
                                             step % STEPS_PER_BINADE);
    uint64_t low = along_step(inputs, start, 0);
    uint64_t tie = along_step(inputs, start, 0.5);
    uint64_t high = along_step(inputs, start, 1);
    if (place < PLACES_IN_STEP - 1) {
        return (uint64_t[]){low, low + 1, tie - 1, tie, tie + 1, high - 1}[place];
    }
    if (place == PLACES_IN_STEP - 1) {
        return low + draw_below(draws_at(inputs->seed, (uint64_t)step, sign).word[1], high - low);
    }
    uint64_t turn =
        (uint64_t)(step / 2 + (place - PLACES_IN_STEP) / 2) + (inputs->seed >> 1) + sign;
    uint64_t distance = UINT64_C(1) << turn % (uint64_t)__builtin_ctzll(high - tie);
    return place % 2 == 0 ? tie + distance : tie - distance;
}

static uint64_t magnitude_at(const cast_inputs *inputs, int64_t index, uint64_t sign) {
    const dtype *from = inputs->from;
    if (from->size <= 2 || (inputs->exhaustive && from->size == 4)) {
        return (uint64_t)index;
    }
    if (inputs->exhaustive) {
        return along_step(inputs, (uint64_t)index / 3, 0.5) + (uint64_t)(index % 3) - 1;
    }
    if (index < binades(from) * PER_BINADE) {
        return pattern_in_binade(from, inputs->seed + sign, index / PER_BINADE, index % PER_BINADE);
    }
    index -= binades(from) * PER_BINADE;
    if (index < 2L * fraction_bits(from)) {
        return lone_bit(from, index);
    }
    index -= 2L * fraction_bits(from);
    int64_t each = inputs_per_step(inputs);
    return input_in_step(inputs, index / each, index % each, sign);
}

bool cast_has_exhaustive(const dtype *from, const dtype *to) {
    return from->size == 4 || (from->size == 8 && to->size == 4);
}

int64_t cast_input_count(const cast_inputs *inputs) {
    const dtype *from = inputs->from;
    if (from->size <= 2 || (inputs->exhaustive && from->size == 4)) {
        return INT64_C(1) << from->bits;
    }
    if (inputs->exhaustive) {
        return 2 * (3 * ((int64_t)inputs->to->largest_bits + 1));
    }
    return 2 * (binades(from) * PER_BINADE + 2L * fraction_bits(from) +
                step_count(inputs) * inputs_per_step(inputs));
}

uint64_t cast_input(const cast_inputs *inputs, int64_t index) {
    uint64_t sign = (uint64_t)index % 2;
    return magnitude_at(inputs, index / 2, sign) | sign << (inputs->from->bits - 1);
}
