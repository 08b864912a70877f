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

assay_status fold_schedule_call(assay_call *call, const fold_kernels *kernels,
                                fold_schedule *schedule) {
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
    return fold_schedule_make(&problem, schedule)
               ? launch_status(call)
               : assay_explain(call, ASSAY_UNSUPPORTED, "needs more blocks than a grid holds");
}

assay_status fold_workspace_size(assay_call *call, const fold_kernels *kernels) {
    fold_schedule schedule = {0};
    assay_status status = fold_schedule_call(call, kernels, &schedule);
    call->workspace_size = schedule.workspace_size;
    return status;
}

assay_status fold_run(assay_call *call, const fold_kernels *kernels) {
    fold_schedule schedule;
    assay_status status = fold_schedule_call(call, kernels, &schedule);
    return status == ASSAY_OK ? cuda_status(call->message, kernels->launch(call, &schedule))
                              : status;
}
