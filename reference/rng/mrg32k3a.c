#include "core/memory.h"
#include "reference/rng/generators.h"

#include <stdlib.h>

#define SECOND_MODULUS 4294944443U

enum { SUBSEQUENCE_LENGTH_LOG2 = 76 };

/* The last three terms of each of the two recurrences, the oldest first. */
typedef struct terms {
    uint64_t first[3];
    uint64_t second[3];
} terms;

/* Some number of steps. They are linear, so the image of each term describes them. */
typedef struct mrg32k3a_jump {
    terms image[3];
} mrg32k3a_jump;

static terms stepped(terms state) {
    const uint64_t *x = state.first;
    const uint64_t *y = state.second;
    return (terms){
        {x[1], x[2], (1403580 * x[1] + 810728 * (MRG32K3A_MODULUS - x[0])) % MRG32K3A_MODULUS},
        {y[1], y[2], (527612 * y[2] + 1370589 * (SECOND_MODULUS - y[0])) % SECOND_MODULUS}};
}

static terms jumped(const mrg32k3a_jump *steps, terms state) {
    terms sum = {{0}, {0}};
    for (int from = 0; from < 3; from++) {
        const terms *image = &steps->image[from];
        for (int i = 0; i < 3; i++) {
            sum.first[i] = (sum.first[i] + image->first[i] * state.first[from]) % MRG32K3A_MODULUS;
            sum.second[i] =
                (sum.second[i] + image->second[i] * state.second[from]) % SECOND_MODULUS;
        }
    }
    return sum;
}

/* Moves `state` on by `position` steps, and returns the jump from one subsequence to the next. */
static mrg32k3a_jump seek(terms *state, uint64_t position) {
    mrg32k3a_jump steps;
    for (int i = 0; i < 3; i++) {
        terms unit = {{0}, {0}};
        unit.first[i] = unit.second[i] = 1;
        steps.image[i] = stepped(unit);
    }
    for (int power = 0; power < SUBSEQUENCE_LENGTH_LOG2; power++, position >>= 1) {
        if (position & 1) {
            *state = jumped(&steps, *state);
        }
        mrg32k3a_jump half = steps;
        for (int i = 0; i < 3; i++) {
            steps.image[i] = jumped(&half, half.image[i]);
        }
    }
    return steps;
}

/* Seed 0 is the paper's state, in which every term is 12345. */
static terms seeded(uint64_t seed) {
    uint64_t low = 12345 * (seed == 0 ? 1 : (seed & UINT32_MAX) ^ 0x55555555U);
    uint64_t high = 12345 * (seed == 0 ? 1 : (seed >> 32) ^ 0xAAAAAAAAU);
    return (terms){{low % MRG32K3A_MODULUS, high % MRG32K3A_MODULUS, low % MRG32K3A_MODULUS},
                   {high % SECOND_MODULUS, low % SECOND_MODULUS, high % SECOND_MODULUS}};
}

static uint32_t combined(const terms *state) {
    uint64_t x = state->first[2];
    uint64_t y = state->second[2];
    return (uint32_t)(x > y ? x - y : x + MRG32K3A_MODULUS - y);
}

void mrg32k3a_words(const generator_turns *turns, uint32_t *words) {
    terms start = seeded(turns->seed);
    uint64_t round = turns->first / turns->subsequences;
    mrg32k3a_jump to_next = seek(&start, round * turns->width);

    terms *subsequences = memory_array(turns->subsequences, sizeof *subsequences);
    for (uint64_t turn = round * turns->subsequences; turn < turns->first + turns->count; turn++) {
        terms *subsequence = &subsequences[turn % turns->subsequences];
        if (turn / turns->subsequences == round) {
            *subsequence = start;
            start = jumped(&to_next, start);
        }
        for (uint64_t i = 0; i < turns->width; i++) {
            *subsequence = stepped(*subsequence);
            if (turn >= turns->first) {
                *words++ = combined(subsequence);
            }
        }
    }
    free(subsequences);
}
