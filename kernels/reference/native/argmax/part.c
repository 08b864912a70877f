#include "kernels/common/parts.h"
#include "kernels/reference/native/argmax/argmax.h"

static const fold_kernels *kernels_for(const assay_call *call) {
    bool known = assay_op_is(call, "argmax.argmax") || assay_op_is(call, "argmax.argmin");
    return known ? argmax_kernels(call->inputs[0].dtype) : NULL;
}

static assay_status supports(assay_call *call) {
    fold_schedule schedule;
    assay_status status = fold_schedule_call(call, kernels_for(call), &schedule);
    if (status != ASSAY_OK) {
        return status;
    }
    if (schedule.pass_count > 0 && assay_element_count(&call->inputs[0]) == 0) {
        return assay_explain(call, ASSAY_REFUSED, "an empty sequence has no extreme");
    }
    return assay_promise(call, "ties=first nan=propagate index=i64 deterministic=yes");
}

static assay_status workspace_size(assay_call *call) {
    return fold_workspace_size(call, kernels_for(call));
}

static assay_status run(assay_call *call) {
    return fold_run(call, kernels_for(call));
}

TARGET_PART(argmax) = {
    .name = "argmax",
    .attributes = "axes keepdims order strided",
    .open = fold_open,
    .close = fold_close,
    .supports = supports,
    .workspace_size = workspace_size,
    .run = run,
};
