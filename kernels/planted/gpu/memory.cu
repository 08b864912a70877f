#include "kernels/planted/anywhere/memory.h"

namespace {

__device__ char store[PLANTED_STORE_BYTES];

} // namespace

void *planted_store() {
    void *address = nullptr;
    cudaGetSymbolAddress(&address, store);
    return address;
}

void planted_copy(const assay_call *call, void *to, const void *from, size_t bytes) {
    cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, static_cast<cudaStream_t>(call->stream));
}

void planted_wait(const assay_call *call) {
    cudaStreamSynchronize(static_cast<cudaStream_t>(call->stream));
}
