/* A plugin as it was written for ABI 1.0, using every callback. It and the header beside it are
 * frozen: assay must run them as they are until the major number changes. */
#include <assay/target.h>

#include <stdlib.h>

static assay_status open_plugin(assay_session *session) {
    snprintf(session->version, ASSAY_TEXT_SIZE, "1.0 with %s", session->options);
    session->state = calloc(1, sizeof(int));
    return session->state != NULL && session->device.device_type == ASSAY_HOST ? ASSAY_OK
                                                                               : ASSAY_UNAVAILABLE;
}

static assay_status supports(assay_call *call) {
    if (!assay_op_is(call, "reduce.sum") || !assay_dtype_is(call->inputs, ASSAY_UINT, 32)) {
        return assay_explain(call, ASSAY_UNSUPPORTED, "only sums of u32");
    }
    return assay_promise(call, "deterministic=yes");
}

static assay_status workspace_size(assay_call *call) {
    call->workspace_size = sizeof(uint32_t);
    return ASSAY_OK;
}

static assay_status prepare(assay_call *call) {
    int *unreleased = call->state;
    call->prepared = call->workspace;
    return ++*unreleased == 1 ? ASSAY_OK : assay_explain(call, ASSAY_ERROR, "not released");
}

static assay_status run(assay_call *call) {
    const assay_attribute *init = assay_attribute_find(call, "init");
    uint32_t *total = call->prepared;
    *total = init != NULL && init->kind == ASSAY_ELEMENT ? *(const uint32_t *)init->value : 0;
    for (int64_t i = 0; i < assay_element_count(call->inputs); i++) {
        *total += ((const uint32_t *)call->inputs->data)[i * call->inputs->strides[0]];
    }
    *(uint32_t *)call->outputs->data = *total;
    return ASSAY_OK;
}

static void release(assay_call *call) {
    --*(int *)call->state;
}

const assay_target *assay_target_entry(void) {
    static const assay_target table = {sizeof table,   ASSAY_ABI, "first",     NULL,   ASSAY_HOST,
                                       "reduce",       "init",    open_plugin, free,   supports,
                                       workspace_size, prepare,   run,         release};
    return &table;
}
