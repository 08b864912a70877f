#include "kernels/adapters/curand/adapter.h"
#include "kernels/common/cuda_status.h"

assay_status adapter_deliver(assay_call *call, void *destination, const void *source, size_t size) {
    cudaError_t error =
        cudaMemcpyAsync(destination, source, size, cudaMemcpyHostToDevice, call->stream);
    return cuda_status(call->message,
                       error == cudaSuccess ? cudaStreamSynchronize(call->stream) : error);
}
