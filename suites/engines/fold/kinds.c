#include "suites/engines/fold/kinds.h"

#include "core/memory.h"
#include "core/text.h"
#include "reference/draws.h"
#include "reference/wide_vectors.h"

#include <math.h>
#include <stdlib.h>

enum { STREAM_DATA = 0 };

static inline uint64_t word_at(const source *data, spot at) {
    uint64_t counter = (uint64_t)at.row << data->place_bits | (uint64_t)at.place;
    return draw_quickly(data->keys[at.part], counter);
}

/* All ones or all zeros. Choices on random bits are masks, which cannot be mispredicted. */
static inline int64_t mask_of(bool condition) {
    return -(int64_t)condition;
}

static inline scalar with_sign(double size, uint64_t word) {
    return (scalar){.bits = (scalar){.real = size}.bits ^ word << 63};
}

/* A full significand, an exponent from `least` to `most` and either sign. */
static inline scalar real_between(const dtype *type, uint64_t word, int least, int most) {
    int spare = 64 - (type->precision - 1);
    uint64_t field = (uint64_t)(1023 + least) + ((word >> 1 & 0x7FF) * (most - least + 1) >> 11);
    return (scalar){.bits = word << 63 | field << 52 | word >> spare << spare >> 12};
}

/* Whether this is one of about `expected` such spots in its row. */
static bool is_rare(const source *data, uint64_t word, uint64_t expected) {
    return draw_below(word, (uint64_t)data->shape->length + expected) < expected;
}

/* After one or two loose places, the rest of a row is two halves, of which the second is the first
 * negated and rotated, so that no tree of additions is symmetric. Moves a spot to the first half
 * and returns its sign, or 0 for a loose one. */
static inline int64_t pair_up(const source *data, spot *at) {
    int64_t loose = 2 - (data->shape->places & 1);
    int64_t half = (data->shape->places - loose) / 2;
    int64_t place = at->place;
    int64_t partner = place + half / 3 - half;
    partner -= half & mask_of(partner >= loose + half);
    int64_t second = mask_of(place >= loose + half);
    at->place = (partner & second) | (place & ~second);
    return (place >= loose) | second;
}

/* Integers count up from the lowest, which sign-extends those that have a sign. */
static inline uint64_t any_step(const source *data, spot at) {
    return word_at(data, at) & (data->highest.bits - data->lowest.bits);
}

static inline scalar any_integer(const source *data, spot at) {
    return (scalar){.bits = data->lowest.bits + any_step(data, at)};
}

static inline scalar nonzero_integer(const source *data, spot at) {
    uint64_t bits = any_integer(data, at).bits;
    return (scalar){.bits = bits != 0 ? bits : 1};
}

static inline scalar odd_integer(const source *data, spot at) {
    return (scalar){.bits = any_integer(data, at).bits | 1};
}

/* Leaves the two values at each end for a champion and a spoiler. */
static inline scalar inner_integer(const source *data, spot at) {
    uint64_t step = any_step(data, at);
    uint64_t last = data->highest.bits - data->lowest.bits - 2;
    return (scalar){.bits = data->lowest.bits + (step - 2 <= last - 2 ? step : step ^ 16)};
}

/* Neither one nor the sum of two is a byte of the outputs' poison, which among millions of outputs
 * would cost a search and a second call. The champion of a minimum is below them all. */
static inline scalar low_byte(const source *data, spot at) {
    return (scalar){.bits = 2 + draw_below(word_at(data, at), 43)};
}

/* Whole numbers, a quarter of them negative, so that partial sums grow but are not monotonic. */
static inline int64_t whole_term(const source *data, uint64_t word) {
    int64_t size = 1 + (int64_t)(word >> 1 >> (63 - data->size_bits));
    size &= mask_of((word >> 2 & ((1 << DENSITY_BITS) - 1)) < data->density);
    return size - (2 * size & mask_of((word & 3) == 0));
}

/* In two halves, since AVX2 converts only 32-bit integers. */
static inline scalar real_of_term(int64_t term) {
    double high = (int32_t)(uint32_t)((uint64_t)term >> 31);
    return (scalar){.real = high * 0x1p31 + (int32_t)(term & INT32_MAX)};
}

static inline scalar exact_term(const source *data, spot at) {
    return real_of_term(whole_term(data, word_at(data, at)));
}

/* For a sum into a float. */
static inline scalar integer_term(const source *data, spot at) {
    int64_t term = whole_term(data, word_at(data, at));
    return (scalar){.bits = (uint64_t)(data->type->kind == KIND_SIGNED ? term : llabs(term))};
}

/* In opposite pairs, so that the result fits a short output. */
static inline scalar paired_term(const source *data, spot at) {
    int64_t sign = pair_up(data, &at);
    uint64_t word = word_at(data, at);
    int64_t loose = (1 + (int64_t)(word & 15)) & mask_of(sign == 0);
    return real_of_term(loose + sign * whole_term(data, word));
}

/* Roots of unity, a few of them doubled or halved. */
static inline scalar exact_factor(const source *data, spot at) {
    uint64_t word = word_at(data, (spot){.row = at.row, .place = at.place});
    int nonzero_part = data->type->kind == KIND_COMPLEX && (word & 4) != 0;
    double size = is_rare(data, word, 8) ? ((word & 2) != 0 ? 2 : 0.5) : 1;
    return with_sign(at.part == nonzero_part ? size : 0, word);
}

static inline scalar moderate_real(const source *data, spot at) {
    return real_between(data->type, word_at(data, at), -MODERATE_EXPONENT, MODERATE_EXPONENT);
}

static inline scalar uniform_real(const source *data, spot at) {
    int64_t units = (int64_t)(word_at(data, at) >> (64 - data->type->precision));
    return (scalar){.real = (double)units * data->grain};
}

/* The sum of eight uniform numbers, with mean 0 and variance 1. It reaches 4.9 on each side, and
 * unlike the logarithm that a true normal needs, it has the same bits on every machine. */
static inline scalar normal_real(const source *data, spot at) {
    uint64_t word = word_at(data, at);
    uint64_t other = draw_quickly(word, 1);
    const uint64_t even = UINT64_C(0x0000FFFF0000FFFF);
    uint64_t sums = (word & even) + (word >> 16 & even) + (other & even) + (other >> 16 & even);
    int total = (int)(uint32_t)(sums + (sums >> 32)) - 4 * UINT16_MAX;
    /* It is rounded to the grid of the subnormals, and then to the dtype's precision. */
    double shift = data->grain * 0x1.8p52;
    scalar value = {.real = total * (sqrt(1.5) * 0x1p-16) + shift - shift};
    uint64_t last_bit = UINT64_C(1) << (53 - data->type->precision);
    return (scalar){.bits = (value.bits + last_bit / 2) & -last_bit};
}

/* So near to 1 that no partial product leaves the range. */
static scalar uniform_factor(const source *data, spot at) {
    double offset = (draw_unit(word_at(data, at)) - 0.5) * 16 / (double)(data->shape->length + 16);
    return (scalar){.real = real_round(data->type, offset + (at.part == 0), 0)};
}

static scalar wide_integer_value(const source *data, spot at) {
    uint64_t bits = any_integer(data, at).bits;
    int shift = (int)(word_at(data, at) % 61 % (8 * data->type->size));
    bool is_signed = data->type->kind == KIND_SIGNED;
    return (scalar){.bits = is_signed ? (uint64_t)((int64_t)bits >> shift) : bits >> shift};
}

/* Every normal exponent that leaves room for the sum. */
static scalar wide_real(const source *data, spot at) {
    int room = data->op == FOLD_SUM ? 64 - __builtin_clzll((uint64_t)data->shape->length) : 0;
    int least = data->type->min_exponent - 1;
    int most = data->type->max_exponent - 1 - room;
    return real_between(data->type, word_at(data, at), least, most > 0 ? most : 0);
}

static scalar cancelling(const source *data, spot at) {
    int64_t sign = pair_up(data, &at);
    uint64_t word = word_at(data, at);
    scalar value =
        real_between(data->type, word, -MODERATE_EXPONENT, sign == 0 ? 0 : MODERATE_EXPONENT);
    return sign == 0 ? value : (scalar){.real = (double)sign * fabs(value.real)};
}

static inline scalar small_integer(const source *data, spot at) {
    return (scalar){.bits = (word_at(data, at) >> 32) * 5 >> 32};
}

static scalar small_real(const source *data, spot at) {
    return (scalar){.real = (double)small_integer(data, at).bits};
}

/* A few equal winners, scattered among equal losers. */
static scalar ties(const source *data, spot at) {
    bool wins = is_rare(data, word_at(data, at), 6);
    return source_whole(data, wins == (data->op == FOLD_MIN) ? 2 : 3);
}

/* The step from a row's runners-up: 0, but 1 towards the extreme at one seeded place, which has
 * others on both sides if the row is long enough. */
static int64_t close_step(const source *data, spot at) {
    uint64_t word = word_at(data, (spot){.row = at.row, .part = 1});
    int64_t margin = data->shape->places > 2;
    uint64_t choices = (uint64_t)(data->shape->places - 2 * margin);
    bool wins = at.place == margin + (int64_t)draw_below(word, choices);
    return data->op == FOLD_MIN ? -(int64_t)wins : wins;
}

/* Runners-up end in the bits 100, so that no type of four bits fewer tells the winner from them. */
static scalar close_integer(const source *data, spot at) {
    uint64_t word = word_at(data, (spot){.row = at.row});
    uint64_t top = data->highest.bits / 2 + 1;
    uint64_t size = top | (word & (top - 1) & ~UINT64_C(15)) | 4;
    bool negated = data->type->kind == KIND_SIGNED && (word & 1) != 0;
    return (scalar){.bits = (negated ? -size : size) + (uint64_t)close_step(data, at)};
}

static scalar close_real(const source *data, spot at) {
    scalar value = moderate_real(data, (spot){.row = at.row});
    uint64_t last_bit = UINT64_C(1) << (53 - data->type->precision);
    value.bits = (value.bits & ~(15 * last_bit)) | 4 * last_bit;
    value.real += (double)close_step(data, at) * real_spacing(data->type, value.real);
    return value;
}

static scalar positive(const source *data, spot at) {
    if (dtype_is_integer(data->type)) {
        return (scalar){.bits = 1 + draw_below(word_at(data, at), data->highest.bits)};
    }
    return (scalar){.real = fabs(moderate_real(data, at).real)};
}

static scalar negative(const source *data, spot at) {
    scalar size = positive(data, at);
    return dtype_is_integer(data->type) ? (scalar){.bits = -size.bits}
                                        : (scalar){.real = -size.real};
}

/* 32000 in f16, and as near the limit in the other types; then its negative; 1 between them. */
static scalar halves(const source *data, spot at) {
    int64_t side = data->shape->places - 1 - 2 * at.place;
    double size = 125 * real_power(data->type->max_exponent - 8);
    return (scalar){.real = side == 0 ? 1 : copysign(size, (double)side)};
}

static scalar limits(const source *data, spot at) {
    uint64_t pick = draw_below(word_at(data, at), 4);
    return pick == 0   ? data->lowest
           : pick == 1 ? data->highest
                       : source_whole(data, (int64_t)pick - 2);
}

static scalar signed_zeros(const source *data, spot at) {
    return with_sign(0, word_at(data, at));
}

/* Zeros, and a few of the three smallest sizes. */
static scalar subnormal(const source *data, spot at) {
    uint64_t word = word_at(data, at);
    double units = is_rare(data, word, 16) ? (double)(1 + (word >> 1 & 0xFF) % 3) : 0;
    return with_sign(units * data->grain, word);
}

static scalar constant(const source *data, spot at) {
    (void)at;
    return data->constant;
}

/* The kind's constant at two seeded places of three rows in four, the first among them. */
static scalar scattered(const source *data, spot at) {
    uint64_t word = word_at(data, (spot){.row = at.row, .part = 1});
    uint64_t places = (uint64_t)data->shape->places;
    bool first = at.place == (int64_t)draw_below(word, places);
    bool second = at.place == (int64_t)draw_below(word << 32, places);
    if ((first || second) && at.row % 4 != 3) {
        return with_sign(data->constant.real, word >> first);
    }
    return data->op == FOLD_PRODUCT ? exact_factor(data, at) : moderate_real(data, at);
}

static scalar nan_first(const source *data, spot at) {
    return at.place == 0 ? data->constant : moderate_real(data, at);
}

static scalar nan_last(const source *data, spot at) {
    return at.place == data->shape->places - 1 ? data->constant : moderate_real(data, at);
}

static scalar lowest(const source *data, spot at) {
    (void)at;
    return data->lowest;
}

static scalar highest(const source *data, spot at) {
    (void)at;
    return data->highest;
}

static scalar ones(const source *data, spot at) {
    return source_whole(data, at.part == 0);
}

typedef struct data_kind {
    const char *name;
    source_maker *of_integers;
    source_maker *of_floats;
    double constant;
    bool fixed;
} data_kind;

static const data_kind kinds[] = {
    {"exact", inner_integer, moderate_real, 0, false},
    {"periodic", inner_integer, moderate_real, 0, false},
    {"uniform", any_integer, uniform_real, 0, false},
    {"normal", NULL, normal_real, 0, false},
    {"wide", wide_integer_value, wide_real, 0, false},
    {"cancelling", NULL, cancelling, 0, false},
    {"small", small_integer, small_real, 0, false},
    {"ties", ties, ties, 0, false},
    {"close", close_integer, close_real, 0, false},
    {"negative", negative, negative, 0, false},
    {"positive", positive, positive, 0, false},
    {"halves", NULL, halves, 0, true},
    {"limits", limits, limits, 0, false},
    {"lowest", lowest, lowest, 0, true},
    {"highest", highest, highest, 0, true},
    {"ones", ones, ones, 0, true},
    {"zeros", constant, signed_zeros, 0, false},
    {"subnormal", NULL, subnormal, 0, false},
    {"neg-inf", NULL, constant, -INFINITY, true},
    {"pos-inf", NULL, constant, INFINITY, true},
    {"some-inf", NULL, scattered, INFINITY, false},
    {"nan", NULL, scattered, NAN, false},
    {"nan-first", NULL, nan_first, NAN, false},
    {"nan-last", NULL, nan_last, NAN, false},
    {"all-nan", NULL, constant, NAN, true},
};

static const data_kind *kind_named(const char *name) {
    size_t i = COUNT_OF(kinds) - 1;
    while (i > 0 && !text_equal(kinds[i].name, name)) {
        i--;
    }
    return &kinds[i];
}

static source_maker *maker_for(const data_kind *kind, const dtype *type) {
    return dtype_is_integer(type) ? kind->of_integers : kind->of_floats;
}

bool kind_is_defined(const char *kind, const dtype *type) {
    source_maker *make = maker_for(kind_named(kind), type);
    return make != NULL && (make != negative || type->kind != KIND_UNSIGNED);
}

bool kind_is_fixed(const char *kind) {
    return kind_named(kind)->fixed;
}

static double grain_of(const source *data) {
    source_maker *make = data->make;
    if (make == exact_term || make == paired_term || make == small_real || make == ties ||
        make == ones || make == halves || make == limits || make == constant) {
        return 1;
    }
    return make == uniform_real ? real_power(-data->type->precision) : real_spacing(data->type, 0);
}

/* The terms are as large as the accumulator allows, with half of its range left for an init. When
 * even ones are too many, a seeded share of them remains. Pairs keep the result small enough for a
 * short output; where there can be none, the terms are as large as that output allows. */
static void choose_terms(source *data, const dtype *result) {
    const dtype *type = data->type;
    bool of_integers = dtype_is_integer(type);
    bool pairs = result->precision < source_accumulator(result)->precision && !of_integers &&
                 !data->shape->overlaps;
    int precision = pairs ? source_accumulator(result)->precision : result->precision;
    double room = real_power(precision) / fmax(1, (double)data->shape->length);
    int most_bits =
        of_integers ? 8 * (int)type->size - 1 - (type->kind == KIND_SIGNED) : type->precision;
    data->make = pairs ? paired_term : of_integers ? integer_term : exact_term;
    data->size_bits = ilogb(fmax(1, fmin(room / 2, real_power(most_bits))));
    data->density = (uint64_t)(fmin(1, room) * real_power(DENSITY_BITS));
}

source kind_source(const char *kind, fold_op op, const dtype *result, const geometry *shape,
                   uint64_t seed) {
    const data_kind *named = kind_named(kind);
    source data = source_from(maker_for(named, shape->form.input.type), op, result, shape);
    memcpy(data.keys, draws_at(seed, STREAM_DATA, 0).word, sizeof data.keys);
    data.place_bits = 64 - __builtin_clzll((uint64_t)shape->places | 1);
    data.constant.real = named->constant;
    data.saturated = !isfinite(named->constant) ||
                     (fold_op_selects(op) &&
                      (data.make == lowest || data.make == highest || data.make == limits));
    if (text_equal(kind, "periodic") && !shape->overlaps) {
        data.row_period = data.place_period = PERIOD;
    }
    bool exact = data.make == inner_integer || data.make == moderate_real;
    if (dtype_is_integer(data.folded)) {
        if (exact && !fold_op_selects(op)) {
            data.make = op == FOLD_PRODUCT ? odd_integer : nonzero_integer;
        }
        if (data.row_period > 0 && data.type->size == 1 && op != FOLD_PRODUCT) {
            data.make = low_byte;
        }
        data.plain = true;
        return data;
    }
    if (exact && op == FOLD_SUM) {
        choose_terms(&data, result);
        /* Pairs lie half a row apart. */
        data.place_period = data.make == paired_term ? 0 : data.place_period;
    } else if (op == FOLD_PRODUCT && (exact || data.make == uniform_real)) {
        data.make = exact ? exact_factor : uniform_factor;
    }
    data.plain = fold_op_selects(op) ? !isnan(named->constant) : exact && op == FOLD_SUM;
    data.grain = dtype_is_integer(data.type) ? 1 : grain_of(&data);
    return data;
}

__attribute__((always_inline)) static inline void make_each(source_maker *make, const source *data,
                                                            const int64_t *rows,
                                                            const int64_t *places, int count,
                                                            int part, scalar *restrict values) {
#pragma omp simd
    for (int i = 0; i < count; i++) {
        values[i].bits = make(data, (spot){.row = rows[i], .place = places[i], .part = part}).bits;
    }
}

/* The kinds of the large cases get loops of their own, free of calls. */
WIDE_VECTORS static void make_batch(const source *restrict data, const int64_t *rows,
                                    const int64_t *places, int count, int part,
                                    scalar *restrict values) {
    if (data->make == exact_term) {
        make_each(exact_term, data, rows, places, count, part, values);
    } else if (data->make == paired_term) {
        make_each(paired_term, data, rows, places, count, part, values);
    } else if (data->make == moderate_real) {
        make_each(moderate_real, data, rows, places, count, part, values);
    } else if (data->make == uniform_real) {
        make_each(uniform_real, data, rows, places, count, part, values);
    } else if (data->make == normal_real) {
        make_each(normal_real, data, rows, places, count, part, values);
    } else if (data->make == any_integer) {
        make_each(any_integer, data, rows, places, count, part, values);
    } else if (data->make == nonzero_integer) {
        make_each(nonzero_integer, data, rows, places, count, part, values);
    } else if (data->make == inner_integer) {
        make_each(inner_integer, data, rows, places, count, part, values);
    } else if (data->make == small_integer) {
        make_each(small_integer, data, rows, places, count, part, values);
    } else if (data->make == low_byte) {
        make_each(low_byte, data, rows, places, count, part, values);
    } else if (data->make == odd_integer) {
        make_each(odd_integer, data, rows, places, count, part, values);
    } else if (data->make == exact_factor) {
        make_each(exact_factor, data, rows, places, count, part, values);
    } else {
        make_each(data->make, data, rows, places, count, part, values);
    }
}

void kind_make(const source *data, const int64_t *rows, const int64_t *places, int count, int part,
               scalar *values) {
    if (!data->shape->overlaps && data->row_period == 0) {
        make_batch(data, rows, places, count, part, values);
        return;
    }
    int64_t own_rows[BATCH_SIZE];
    int64_t own_places[BATCH_SIZE];
    for (int i = 0; i < count; i++) {
        spot at = source_original(data, (spot){.row = rows[i], .place = places[i]});
        own_rows[i] = at.row;
        own_places[i] = at.place;
    }
    make_batch(data, own_rows, own_places, count, part, values);
}

void kind_make_folded(const source *data, const int64_t *rows, const int64_t *places, int count,
                      int part, scalar *values) {
    kind_make(data, rows, places, count, part, values);
    for (int i = 0; data->folded != data->type && i < count; i++) {
        values[i] = source_folded(data, values[i]);
    }
}
