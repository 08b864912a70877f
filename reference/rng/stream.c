#include "reference/rng/stream.h"

#include "core/memory.h"
#include "core/text.h"
#include "reference/rng/generators.h"

#include <math.h>
#include <stdlib.h>

static const struct {
    const char *generator;
    const char *orderings;
    stream found;
} streams[] = {
    {"philox", "default best legacy", {.kind = STREAM_PHILOX, .subsequences = 65536, .bits = 32}},
    {"xorwow", "default best legacy", {.kind = STREAM_XORWOW, .subsequences = 4096, .bits = 32}},
    {"mrg32k3a", "legacy", {.kind = STREAM_MRG32K3A, .subsequences = 4096, .bits = 32}},
    {"mrg32k3a", "default best", {.kind = STREAM_MRG32K3A, .subsequences = 81920, .bits = 32}},
    {"sobol32", "default quasi", {.kind = STREAM_SOBOL, .bits = 32}},
    {"scrambled-sobol32", "default quasi", {.kind = STREAM_SOBOL, .bits = 32}},
    {"sobol64", "default quasi", {.kind = STREAM_SOBOL, .bits = 64}},
    {"scrambled-sobol64", "default quasi", {.kind = STREAM_SOBOL, .bits = 64}},
};

bool stream_find(const char *generator, const char *ordering, stream *found) {
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        if (text_equal(generator, streams[i].generator) &&
            text_has_word(streams[i].orderings, ordering != NULL ? ordering : "default")) {
            *found = streams[i].found;
            return true;
        }
    }
    return false;
}

/* Whether a double takes two words, for 53 bits. */
static bool takes_two_words(const stream *source, const dtype *type) {
    return type->id == DTYPE_F64 &&
           (source->kind == STREAM_PHILOX || source->kind == STREAM_XORWOW);
}

uint64_t sobol_word(const uint64_t *directions, int bits, uint64_t index) {
    index &= UINT64_MAX >> (64 - bits);
    uint64_t word = directions[bits];
    for (uint64_t gray = index ^ (index >> 1); gray != 0; gray &= gray - 1) {
        word ^= directions[__builtin_ctzll(gray)];
    }
    return word;
}

/* The bits behind each value, where a subsequence gives `together` values in its turn. Philox
 * always gives four. */
static void interleaved_bits(const stream *source, bool two_words, uint64_t together,
                             uint64_t first, int64_t count, uint64_t *bits) {
    static word_generator *const generators[] = {[STREAM_PHILOX] = philox_words,
                                                 [STREAM_XORWOW] = xorwow_words,
                                                 [STREAM_MRG32K3A] = mrg32k3a_words};
    together = source->kind == STREAM_PHILOX ? 4 : together;
    uint64_t skipped = first % together;
    generator_turns turns = {.seed = source->seed,
                             .subsequences = source->subsequences,
                             .width = two_words ? 2 * together : together,
                             .first = first / together,
                             .count = (skipped + (uint64_t)count + together - 1) / together};
    uint32_t *words = memory_array(turns.count * turns.width, sizeof *words);
    generators[source->kind](&turns, words);
    for (uint64_t i = 0, at = skipped; i < (uint64_t)count; i++, at++) {
        bits[i] = two_words ? words[2 * at] ^ (uint64_t)words[2 * at + 1] << 21 : words[at];
    }
    free(words);
}

static void value_bits(const stream *source, bool two_words, uint64_t together, uint64_t first,
                       int64_t count, uint64_t *bits) {
    if (source->kind != STREAM_SOBOL) {
        interleaved_bits(source, two_words, together, first, count, bits);
        return;
    }
#pragma omp parallel for if (count > 65536)
    for (int64_t i = 0; i < count; i++) {
        bits[i] = sobol_word(source->directions, source->bits, first + (uint64_t)i);
    }
}

void stream_raw(const stream *source, uint64_t first, int64_t count, uint64_t *values) {
    value_bits(source, false, 1, first, count, values);
    for (int64_t i = 0; source->kind == STREAM_MRG32K3A && i < count; i++) {
        values[i] = (uint64_t)((double)values[i] * 1.000000048662);
    }
}

/* Each rounding here is part of cuRAND's definition. */
static double uniform_of(const stream *source, const dtype *type, uint64_t bits) {
    if (source->kind == STREAM_MRG32K3A) {
        double value = (double)bits * 2.3283065498378288e-10;
        return type->id == DTYPE_F32 ? (float)value : value;
    }
    if (type->id == DTYPE_F32) {
        return (float)(uint32_t)(bits >> (source->bits - 32)) * 0x1p-32F + 0x1p-33F;
    }
    if (source->kind == STREAM_SOBOL && source->bits == 32) {
        return (double)(bits + 1) * 0x1p-32;
    }
    return (double)(source->bits == 64 ? bits >> 11 : bits) * 0x1p-53 + 0x1p-54;
}

void stream_uniform(const stream *source, const dtype *type, uint64_t first, int64_t count,
                    double *values) {
    uint64_t *bits = memory_array((size_t)count, sizeof *bits);
    value_bits(source, takes_two_words(source, type), 1, first, count, bits);
#pragma omp parallel for if (count > 1 << 19)
    for (int64_t i = 0; i < count; i++) {
        values[i] = uniform_of(source, type, bits[i]);
    }
    free(bits);
}

/* The upper half is mirrored, to keep its tail as fine as the lower one. */
static normal_source quantile_source(const stream *source, const dtype *type, uint64_t word) {
    int used = source->bits == 64 && type->id == DTYPE_F64 ? 53 : 32;
    uint64_t cell = word >> (source->bits - used);
    uint64_t mirrored = (UINT64_C(1) << used) - 1 - cell;
    return (normal_source){.method = NORMAL_QUANTILE,
                           .u = ldexp((double)(cell < mirrored ? cell : mirrored) + 0.5, -used),
                           .v = cell < mirrored ? 1 : -1};
}

void stream_normal(const stream *source, const dtype *type, uint64_t first, int64_t count,
                   normal_source *values) {
    int64_t skipped = (int64_t)(first % 2);
    int64_t whole_pairs = (skipped + count + 1) / 2 * 2;
    uint64_t *bits = memory_array((size_t)whole_pairs, sizeof *bits);
    value_bits(source, takes_two_words(source, type), 2, first - first % 2, whole_pairs, bits);
#pragma omp parallel for if (count > 65536)
    for (int64_t i = 0; i < count; i++) {
        int64_t at = skipped + i;
        const uint64_t *pair = &bits[at - at % 2];
        values[i] = source->kind == STREAM_SOBOL
                        ? quantile_source(source, type, bits[at])
                        : (normal_source){.method = at % 2 == 0 ? NORMAL_SINE : NORMAL_COSINE,
                                          .u = uniform_of(source, type, pair[0]),
                                          .v = uniform_of(source, type, pair[1])};
    }
    free(bits);
}
