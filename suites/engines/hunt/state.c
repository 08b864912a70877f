#include "suites/engines/hunt/state.h"

#include "core/memory.h"
#include "suites/engines/hunt/screen.h"

#include <stdlib.h>

uint64_t hunt_input_count(const math_function *function, const dtype *type) {
    bool few = type->kind == KIND_FLOAT && type->size <= 4 && function->inputs.count == 1;
    return few ? UINT64_C(1) << (8 * type->size) : 0;
}

/* Points share a neighbourhood if their parts have the same signs and binades. */
static uint64_t neighbourhood(const point *at) {
    uint64_t key = 0;
    for (int part = 0; part < POINT_PARTS_MAX; part++) {
        uint64_t bits = 0;
        memcpy(&bits, &at->part[part], sizeof bits);
        key = key << 12 | bits >> 52;
    }
    return key;
}

/* One fault fills many neighbourhoods and their mirror images. To leave room for others, the worst
 * points are told apart only by how many digits their parts' exponents have. */
static uint64_t district(const point *at) {
    uint64_t key = 0;
    for (int part = 0; part < POINT_PARTS_MAX; part++) {
        int exponent =
            isfinite(at->part[part]) && at->part[part] != 0 ? ilogb(at->part[part]) : 4095;
        key = key << 8 | (uint64_t)(2 * ilogb(abs(exponent) + 1) + (exponent < 0));
    }
    return key;
}

/* The entry that a point competes with: its district's, or else the last. */
static int rival_of(const hunt_state *state, const point *at) {
    int rival = 0;
    while (rival < HUNT_WORST_KEPT - 1 && state->worst[rival].found &&
           district(&state->worst[rival].at) != district(at)) {
        rival++;
    }
    return rival;
}

static bool beats(double error, const hunt_find *rival) {
    return !rival->found || error > rival->error;
}

bool hunt_would_keep(const hunt_state *state, const point *at, double error) {
    return beats(error, &state->worst[HUNT_WORST_KEPT - 1]) &&
           beats(error, &state->worst[rival_of(state, at)]);
}

void hunt_record(hunt_state *state, const point *at, const point *got, const truth *want,
                 const judgement *judged) {
    hunt_find find = {true, 0, *at, *got, truth_rounded(want)};
    bool plain = judged->counts;
    for (int part = 0; judged->counts && part < RESULT_PARTS_MAX; part++) {
        point_failure failure = judged->failure[part];
        find.error = failure == POINT_UNWRITTEN ? INFINITY : judged->error[part];
        if (failure != POINT_HELD && beats(find.error, &state->failed[failure])) {
            state->failed[failure] = find;
        }
        plain = plain && (failure == POINT_HELD || failure == POINT_INACCURATE ||
                          failure == POINT_FLUSHED_SUBNORMAL);
    }
    find.error = judgement_error(judged);
    if (plain && hunt_would_keep(state, at, find.error)) {
        int place = rival_of(state, at);
        for (; place > 0 && find.error > state->worst[place - 1].error; place--) {
            state->worst[place] = state->worst[place - 1];
        }
        state->worst[place] = find;
    }
}

void hunt_follow(hunt_state *state, const point *at, double error) {
    hunt_lead *lead = &state->leads[screen_hash(0, neighbourhood(at)) % HUNT_LEADS];
    if (isfinite(error) && point_is_finite(at) && error > lead->error) {
        /* A gain within the noise of rounding is kept, but is no reason to look harder. */
        *lead = (hunt_lead){*at, error, error > 1.05 * lead->error ? state->rounds : lead->round};
    }
}

bool hunt_found_failure(const hunt_state *state) {
    bool found = false;
    for (int failure = 0; failure < POINT_FAILURE_COUNT; failure++) {
        found = found || state->failed[failure].found;
    }
    return found;
}

const hunt_find *hunt_worst(const hunt_state *state) {
    const hunt_find *worst = &state->worst[0];
    for (int failure = 0; failure < POINT_FAILURE_COUNT; failure++) {
        if (state->failed[failure].found && beats(state->failed[failure].error, worst)) {
            worst = &state->failed[failure];
        }
    }
    return worst;
}

/* Two letters from a to p for each byte. */
json_t *hunt_state_to_json(const hunt_state *state) {
    char *letters = memory_array(2 * sizeof *state, 1);
    for (size_t i = 0; i < sizeof *state; i++) {
        unsigned byte = ((const unsigned char *)state)[i];
        letters[2 * i] = (char)('a' + byte / 16);
        letters[2 * i + 1] = (char)('a' + byte % 16);
    }
    json_t *spelled = json_stringn_nocheck(letters, 2 * sizeof *state);
    free(letters);
    return spelled;
}

bool hunt_state_from_json(const json_t *source, hunt_state *state) {
    const char *letters = json_string_value(source);
    if (json_string_length(source) != 2 * sizeof *state) {
        return false;
    }
    for (size_t i = 0; i < sizeof *state; i++) {
        ((unsigned char *)state)[i] =
            (unsigned char)((letters[2 * i] - 'a') * 16 + letters[2 * i + 1] - 'a');
    }
    state->limit_text[sizeof state->limit_text - 1] = '\0';
    return true;
}
