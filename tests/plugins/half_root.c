/* sqrt in bf16, correctly rounded but for `off=N` ULPs at one input, with the promise in
 * `promise=NAME=VALUE`. */
#include "kernels/common/parts.h"

#include <math.h>
#include <stdlib.h>

enum { SPOILED_INPUT = 0x4321 }; /* 161 */

static assay_status keep_options(assay_session *session) {
    session->state = strdup(session->options);
    return session->state != NULL ? ASSAY_OK : ASSAY_UNAVAILABLE;
}

static assay_status supports(assay_call *call) {
    char promise[64] = "";
    option_find(call->state, "promise", promise, sizeof promise);
    return assay_op_is(call, "rmath.sqrt") && assay_dtype_is(call->inputs, ASSAY_BFLOAT, 16)
               ? assay_promise(call, "%s", promise)
               : ASSAY_UNSUPPORTED;
}

/* f32 has more than twice the digits, so rounding its root again is correct. */
static uint16_t root_of(uint16_t input) {
    uint32_t bits = (uint32_t)input << 16;
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    value = sqrtf(value);
    memcpy(&bits, &value, sizeof bits);
    return isnan(value) ? 0x7FC0 : (uint16_t)((bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
}

static assay_status run(assay_call *call) {
    char off[16] = "0";
    option_find(call->state, "off", off, sizeof off);
    const uint16_t *inputs = call->inputs[0].data;
    for (int64_t i = 0; i < assay_element_count(call->inputs); i++) {
        long shift = inputs[i] == SPOILED_INPUT ? strtol(off, NULL, 10) : 0;
        ((uint16_t *)call->outputs[0].data)[i] = (uint16_t)(root_of(inputs[i]) + shift);
    }
    return ASSAY_OK;
}

const assay_target *assay_target_entry(void) {
    static const assay_target table = {.size = sizeof table,
                                       .abi = ASSAY_ABI,
                                       .name = "half-root",
                                       .memory = ASSAY_HOST,
                                       .families = "rmath",
                                       .open = keep_options,
                                       .close = free,
                                       .supports = supports,
                                       .run = run};
    return &table;
}
