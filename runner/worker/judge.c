/* The worker's side of suites/judge.h. */
#include "core/clock.h"
#include "core/text.h"
#include "runner/worker/capture.h"
#include "runner/worker/decoy.h"
#include "runner/worker/dump.h"
#include "runner/worker/fence.h"
#include "runner/worker/outputs.h"
#include "runner/worker/timing.h"

#include <inttypes.h>
#include <stdlib.h>

/* A worker's first case is called many times, so that a fault which sets in after some calls shows
 * in that case's replay too: more often if the calls are quick. */
enum { FEW_CALLS = 16, MANY_CALLS = 128 };
static const double few_calls_seconds = 1;
static const double many_calls_seconds = 0.1;

static const double quick_call_seconds = 1e-3;
static const double small_call_bytes = 256 << 10;

/* Timed calls that give new bits are compared with the reference until that has taken this long. */
static const double sample_judging_seconds = 0.05;

typedef struct judging {
    worker_trial *live;
    const call_judge *how;
    int checked;     /* calls whose outputs the family has compared */
    uint64_t digest; /* of the first of them */
    bool settled;    /* further calls would show nothing new */
    /* Fingerprints of outputs that were found right, under each of the two poisons. */
    uint64_t right[2];
    double spent_on_samples;
} judging;

/* Whatever the family made of the poison, this is the cause. */
static bool report_unwritten(const judging *state, const output_scan *scan) {
    trial *run = &state->live->face;
    const call_judge *how = state->how;
    const trial_tensor *tensor = &state->live->tensors[scan->first_handle];
    element value;
    if (!trial_read(run, scan->first_handle, scan->first_index, 1, &value)) {
        return false;
    }
    char got[ELEMENT_TEXT_SIZE];
    char *input = how->describe != NULL
                      ? how->describe(how->context, scan->first_handle, scan->first_index)
                      : NULL;
    char *want =
        scan->elements == 1 ? text_copy(result_first_finding(&run->verdict->result).want) : NULL;
    finding found = {.kind = "unwritten",
                     .want = want,
                     .input = input,
                     .got = element_format(tensor->layout.type, &value, got),
                     .share = (double)scan->poisoned / (double)scan->elements};
    verdict_free(run->verdict);
    verdict_fail(run->verdict, &found,
                 "element %" PRId64 " of output %d was not written; in all, %" PRId64 " of %" PRId64
                 " elements kept their poison",
                 scan->first_index, tensor->place, scan->poisoned, scan->elements);
    free(input);
    free(want);
    return false;
}

/* The one policy for bits that differ between calls: the new ones must be right too, they break a
 * promise of determinism, and otherwise the record says that they vary. */
static bool judge_bits(judging *state, uint64_t digest) {
    trial *run = &state->live->face;
    if (state->checked++ == 0) {
        state->digest = digest;
        return state->how->check(state->how->context);
    }
    if (digest == state->digest) {
        return true;
    }
    run->bits_vary = true;
    if (!state->how->check(state->how->context)) {
        if (state->live->raced && !state->live->sanitized) {
            verdict_note(run->verdict, "race",
                         "the first call was right, and a later one, made beside a competing "
                         "kernel, was not; look for a missing barrier");
        }
        return false;
    }
    if (trial_promised(run, "deterministic", "yes")) {
        return verdict_fail(run->verdict, &(finding){.kind = "nondeterministic"},
                            "promised deterministic, but call %d on the same input gave other bits",
                            state->live->calls);
    }
    verdict_note(run->verdict, "bits", "vary between calls on the same input");
    return true;
}

/* An element that holds the poison may be right by chance, but not if it holds the next call's too,
 * which is another. */
static bool judge_outputs(judging *state) {
    worker_trial *live = state->live;
    output_scan scan = {0};
    if (!outputs_scan(live, &scan)) {
        return false;
    }
    bool is_new = state->checked == 0 || scan.digest != state->digest;
    bool held = judge_bits(state, scan.digest);
    if (scan.poisoned == 0 || !is_new || live->untrusted) {
        return held;
    }
    if (!trial_call_watched(live) || !outputs_scan(live, &scan)) {
        return false;
    }
    if (scan.poisoned == 0) {
        return held && judge_bits(state, scan.digest);
    }
    if (!state->how->checks_unwritten) {
        return report_unwritten(state, &scan);
    }
    state->settled = true;
    return held && state->how->check(state->how->context);
}

static bool is_known_right(const judging *state) {
    uint64_t fingerprint = state->live->fingerprint;
    return state->checked > 0 && fingerprint != 0 &&
           (fingerprint == state->right[0] || fingerprint == state->right[1]);
}

static bool judge_last_call(judging *state) {
    worker_trial *live = state->live;
    if (!is_known_right(state) && !(judge_outputs(state) && outputs_check_gaps(live))) {
        return false;
    }
    state->right[live->calls % 2] = live->fingerprint;
    return true;
}

static bool call_and_judge(judging *state) {
    return state->settled || (trial_call_watched(state->live) && judge_last_call(state));
}

/* A small case gets a tight fence at the end too. */
static bool fence_and_judge(judging *state, fence_side side) {
    worker_trial *live = state->live;
    bool also_tight = live->only_fence.tensor != NULL || live->face.bytes_moved <= small_call_bytes;
    return state->settled || ((!also_tight || fence_call_tightly(live)) && fence_call(live, side) &&
                              judge_last_call(state));
}

static bool judge_sample(void *context) {
    judging *state = context;
    if (!trial_inspect(state->live)) {
        return false;
    }
    if (is_known_right(state) || state->spent_on_samples > sample_judging_seconds) {
        return true;
    }
    double began = clock_seconds();
    bool held = judge_last_call(state);
    state->spent_on_samples += clock_seconds() - began;
    return held;
}

/* Other inputs may honestly give the same outputs, so that only earns the case a second look. */
static bool call_decoy(judging *state) {
    worker_trial *live = state->live;
    if (state->settled || live->answers || !decoy_is_possible(live)) {
        return true;
    }
    bool held = decoy_plant(live, 0, state->how->takes_any_input) && trial_call_decoy(live) &&
                decoy_remove(live, 0);
    bool expected = state->how->saturated && !live->face.timed;
    live->ignored_decoy = live->ignored_decoy || (held && !expected && is_known_right(state));
    return held;
}

static bool season(judging *state, int most) {
    worker_trial *live = state->live;
    double began = clock_seconds() - live->face.call_seconds;
    /* A kernel's first launch loads it, which lets it through the traps on the stream. */
    int least = live->face.on_gpu && live->call.input_count == 0;
    bool held = true;
    for (int i = 0; held && !live->seasoned && i < most; i++) {
        if (i >= least &&
            clock_seconds() - began > (i < FEW_CALLS ? few_calls_seconds : many_calls_seconds)) {
            break;
        }
        held = i == 1 || i == 2 ? fence_and_judge(state, i == 1 ? FENCE_AFTER : FENCE_BEFORE)
                                : call_and_judge(state);
    }
    live->seasoned = true;
    return held;
}

static bool repeat(judging *state) {
    worker_trial *live = state->live;
    int more = trial_promised(&live->face, "deterministic", "yes") ? state->how->more_repeats : 0;
    /* Calls one decoy apart never show a kernel that takes turns, as between two buffers. */
    bool also_in_a_row = live->call.input_count > 0 && live->face.seed % 4 == 0;
    bool held = (live->timer != NULL || season(state, MANY_CALLS)) &&
                (!also_in_a_row || call_and_judge(state)) && call_decoy(state);
    /* With no inputs there is no decoy to follow, so only some quick calls come again. */
    bool again = live->call.input_count > 0 || live->only_fence.tensor != NULL ||
                 (live->face.seed % 4 == 0 && live->face.call_seconds < quick_call_seconds);
    for (int i = 0; held && again && i <= more; i++) {
        held =
            i < FENCE_SIDES ? fence_and_judge(state, fence_next_side(live)) : call_and_judge(state);
    }
    return held;
}

/* The traps that a timed call cannot have are all set once more, after the last. */
static bool time_call(judging *state) {
    worker_trial *live = state->live;
    int calls_before = live->calls;
    bool held = timing_measure(live, state->how->reads_all, judge_sample, state) &&
                season(state, live->face.on_gpu ? FEW_CALLS : 0) && call_decoy(state) &&
                call_and_judge(state);
    if (live->face.verdict->result.finding_count > 0) {
        verdict_note(live->face.verdict, "timing",
                     "the check passed; this came to light in the %d calls that followed it",
                     live->calls - calls_before);
    }
    return held;
}

bool trial_judge(trial *run, const call_judge *how) {
    worker_trial *live = worker_trial_of(run);
    if (live->only_captures && !how->aside) {
        return capture_call(live);
    }
    judging state = {.live = live, .how = how};
    live->judging = how;
    live->judgements++;
    bool is_main = !how->aside && !run->brief;
    bool held = how->called ? trial_inspect(live) && judge_last_call(&state)
                            : (!is_main || !live->second_look || call_decoy(&state)) &&
                                  call_and_judge(&state);
    held = held && (!is_main || repeat(&state));
    if (held && is_main && live->timer != NULL && run->verdict->result.status == RESULT_PASS) {
        held = time_call(&state);
    }
    if (how->digests && state.checked > 0 && !run->bits_vary) {
        verdict_digest(run->verdict, &state.digest, sizeof state.digest);
    }
    dump_after_failure(live);
    live->judging = NULL;
    return held;
}
