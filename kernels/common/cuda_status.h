/* Each plugin has its own copy of cudart, and so its own last error: it must check that itself. */
#ifndef KERNELS_COMMON_CUDA_STATUS_H
#define KERNELS_COMMON_CUDA_STATUS_H

#include <assay/target.h>
#include <cuda_runtime_api.h>

/* Turns a CUDA result into a status, with its text in `message`, a call's or a session's. */
static inline assay_status cuda_status(char *message, cudaError_t error) {
    if (error == cudaSuccess) {
        return ASSAY_OK;
    }
    snprintf(message, ASSAY_TEXT_SIZE, "%s: %s", cudaGetErrorName(error),
             cudaGetErrorString(error));
    (void)cudaGetLastError();
    int machine_at_fault = error == cudaErrorMemoryAllocation ||
                           error == cudaErrorNoKernelImageForDevice ||
                           error == cudaErrorUnsupportedPtxVersion;
    return machine_at_fault ? ASSAY_UNAVAILABLE : ASSAY_ERROR;
}

/* The status of the kernel launches so far. */
static inline assay_status launch_status(assay_call *call) {
    return cuda_status(call->message, cudaGetLastError());
}

#endif
