#include "kernels/reference/native/fold/part.h"

#include <stdlib.h>

static cudaError_t fill_state(fold_state *state, int device) {
    cudaError_t error =
        cudaDeviceGetAttribute(&state->multiprocessors, cudaDevAttrMultiProcessorCount, device);
    if (error == cudaSuccess) {
        error = cudaMalloc(&state->scratch, FOLD_SCRATCH_BYTES);
    }
    if (error == cudaSuccess) {
        error = cudaMemset(state->scratch, 0, FOLD_SCRATCH_BYTES);
    }
    /* Calls come on non-blocking streams, which would not wait for the clearing. */
    return error == cudaSuccess ? cudaDeviceSynchronize() : error;
}

assay_status fold_open(assay_session *session) {
    fold_state *state = calloc(1, sizeof *state);
    if (state == NULL) {
        return ASSAY_UNAVAILABLE;
    }
    assay_status status =
        cuda_status(session->message, fill_state(state, session->device.device_id));
    if (status != ASSAY_OK) {
        fold_close(state);
        return status;
    }
    session->state = state;
    return ASSAY_OK;
}

void fold_close(void *state) {
    /* After a sticky error this fails, and the memory goes with the process. */
    (void)cudaFree(((fold_state *)state)->scratch);
    free(state);
}

assay_status fold_plan_call(assay_call *call, const fold_kernels *kernels, fold_plan *plan) {
    const assay_tensor *input = &call->inputs[0];
    if (kernels == NULL) {
        return assay_explain(call, ASSAY_UNSUPPORTED, "has no %s for these dtypes", call->op);
    }
    if (input->ndim > FOLD_TENSOR_RANK_MAX) {
        return assay_explain(call, ASSAY_UNSUPPORTED, "takes up to %d dimensions",
                             FOLD_TENSOR_RANK_MAX);
    }
    fold_problem problem = {
        .layout = fold_layout_of(call, kernels->indexed),
        .address = (uintptr_t)input->data,
        .element_size = input->dtype.bits / 8,
        .partial_size = kernels->partial_size,
        .multiprocessors = ((const fold_state *)call->state)->multiprocessors,
        .occupancy = kernels->occupancy,
    };
    return fold_plan_make(&problem, plan)
               ? launch_status(call)
               : assay_explain(call, ASSAY_UNSUPPORTED, "needs more blocks than a grid holds");
}

assay_status fold_workspace_size(assay_call *call, const fold_kernels *kernels) {
    fold_plan plan = {0};
    assay_status status = fold_plan_call(call, kernels, &plan);
    call->workspace_size = plan.workspace_size;
    return status;
}

assay_status fold_run(assay_call *call, const fold_kernels *kernels) {
    fold_plan plan;
    assay_status status = fold_plan_call(call, kernels, &plan);
    return status == ASSAY_OK ? cuda_status(call->message, kernels->launch(call, &plan)) : status;
}
