/* The worker's side of suites/judge.h. */
#include "runner/worker/outputs.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct judging {
    worker_trial *live;
    const call_judge *how;
    int checked;     /* calls whose outputs the family has compared */
    uint64_t digest; /* of the first of them */
    bool settled;    /* further calls would show nothing new */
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
    finding found = {.kind = "unwritten",
                     .input = input,
                     .got = element_format(tensor->layout.type, &value, got),
                     .share = (double)scan->poisoned / (double)scan->elements};
    verdict_free(run->verdict);
    verdict_fail(run->verdict, &found,
                 "element %" PRId64 " of output %d was not written; in all, %" PRId64 " of %" PRId64
                 " elements kept their poison",
                 scan->first_index, tensor->place, scan->poisoned, scan->elements);
    free(input);
    return false;
}

/* The one policy for bits that differ between calls: the new ones must be right too, they break a
 * promise of determinism, and otherwise the record says that they vary. */
static bool judge_bits(judging *state, uint64_t digest) {
    trial *run = &state->live->face;
    if (state->checked++ == 0) {
        state->digest = digest;
        return state->how->check(state->how->context) && outputs_check_gaps(state->live);
    }
    if (digest == state->digest) {
        return true;
    }
    run->bits_vary = true;
    if (!state->how->check(state->how->context)) {
        return false;
    }
    if (trial_promised(run, "deterministic", "yes")) {
        return verdict_fail(
            run->verdict, &(finding){.kind = "nondeterministic"},
            "promised deterministic, but call %d on the same buffers gave other bits",
            state->live->calls);
    }
    verdict_note(run->verdict, "bits", "vary between calls on the same input");
    return true;
}

/* An element that holds the poison may be right by chance, but not if it holds the next call's too,
 * which is another. */
static bool judge_last_call(judging *state) {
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
    if (!trial_call(&live->face) || !outputs_scan(live, &scan)) {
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

bool trial_judge(trial *run, const call_judge *how) {
    judging state = {.live = worker_trial_of(run), .how = how};
    bool held = (how->called || trial_call(run)) && judge_last_call(&state);
    bool repeats = !how->aside && !run->brief && state.live->call.input_count > 0;
    int more = trial_promised(run, "deterministic", "yes") ? how->more_repeats : 0;
    for (int i = 0; held && repeats && !state.settled && i <= more; i++) {
        held = trial_call(run) && judge_last_call(&state);
    }
    if (how->digests && state.checked > 0 && !run->bits_vary) {
        verdict_digest(run->verdict, &state.digest, sizeof state.digest);
    }
    return held;
}
