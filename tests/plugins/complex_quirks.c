/* conj, textbook rect, and sin of tiny numbers, in c64: with the flaw that `quirk=NAME` picks and
 * the promise in `promise=NAME=VALUE`. */
#include "kernels/common/parts.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

typedef struct quirks {
    char quirk[32];
    char promise[64];
    int calls;
} quirks;

static assay_status open_quirks(assay_session *session) {
    quirks *state = calloc(1, sizeof *state);
    if (state == NULL) {
        return ASSAY_UNAVAILABLE;
    }
    option_find(session->options, "quirk", state->quirk, sizeof state->quirk);
    option_find(session->options, "promise", state->promise, sizeof state->promise);
    session->state = state;
    return ASSAY_OK;
}

static assay_status supports(assay_call *call) {
    const quirks *state = call->state;
    bool offered = (assay_op_is(call, "cmath.conj") || assay_op_is(call, "cmath.sin")) &&
                   assay_dtype_is(&call->inputs[0], ASSAY_COMPLEX, 64);
    offered = offered || (assay_op_is(call, "cmath.rect") &&
                          assay_dtype_is(&call->outputs[0], ASSAY_COMPLEX, 64));
    return offered ? assay_promise(call, "%s", state->promise) : ASSAY_UNSUPPORTED;
}

static bool has(const quirks *state, const char *quirk) {
    return strcmp(state->quirk, quirk) == 0;
}

static assay_status run_rect(const assay_call *call) {
    const float *radius = call->inputs[0].data;
    const float *angle = call->inputs[1].data;
    float *output = call->outputs[0].data;
    for (int64_t i = 0; i < assay_element_count(&call->inputs[0]); i++) {
        output[2 * i] = radius[i] * cosf(angle[i]);
        output[2 * i + 1] = radius[i] * sinf(angle[i]);
    }
    return ASSAY_OK;
}

static assay_status run(assay_call *call) {
    quirks *state = call->state;
    if (assay_op_is(call, "cmath.rect")) {
        return run_rect(call);
    }
    if (has(state, "abort")) {
        abort();
    }
    const float *input = call->inputs[0].data;
    float *output = call->outputs[0].data;
    int64_t count = 2 * assay_element_count(&call->inputs[0]);
    state->calls++;
    for (int64_t i = 0; i < count; i++) {
        float value = i % 2 == 1 && assay_op_is(call, "cmath.conj") ? -input[i] : input[i];
        if (has(state, "flush") && fpclassify(value) == FP_SUBNORMAL) {
            value = copysignf(0, value);
        }
        if ((has(state, "last-off") && i == count - 1) ||
            (has(state, "flicker") && state->calls % 2 == 0)) {
            value = nextafterf(value, INFINITY);
        }
        if (!has(state, "skip-nan") || !isnan(value)) {
            output[i] = value;
        }
    }
    return ASSAY_OK;
}

const assay_target *assay_target_entry(void) {
    static const assay_target table = {.size = sizeof table,
                                       .abi = ASSAY_ABI,
                                       .name = "quirks",
                                       .memory = ASSAY_HOST,
                                       .families = "cmath",
                                       .open = open_quirks,
                                       .close = free,
                                       .supports = supports,
                                       .run = run};
    return &table;
}
