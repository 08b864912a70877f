/* Runs an element-wise function on a GPU. An Element has `load(i)`, and `store(i, loaded)`, which
 * computes and writes the result. */
#ifndef KERNELS_COMMON_MAP_ELEMENTS_CUH
#define KERNELS_COMMON_MAP_ELEMENTS_CUH

#include "kernels/common/cuda_status.h"

#include <algorithm>

constexpr int block_threads = 256;
constexpr int blocks_per_multiprocessor = 64;

/* Loading one element ahead hides memory latency as unrolling would, without a second copy of the
 * function in the kernel. */
template <class Element>
__global__ void __launch_bounds__(block_threads) map_elements(Element work, int64_t count) {
    const int64_t stride = int64_t{gridDim.x} * block_threads;
    int64_t i = int64_t{blockIdx.x} * block_threads + threadIdx.x;
    if (i >= count) {
        return;
    }
    auto next = work.load(i);
#pragma unroll 1
    for (; i < count; i += stride) {
        const auto current = next;
        if (i + stride < count) {
            next = work.load(i + stride);
        }
        work.store(i, current);
    }
}

struct device_loop {
    template <class Element> static assay_status run(assay_call *call, const Element &work) {
        const int64_t count = assay_element_count(&call->inputs[0]);
        int multiprocessors = 0;
        const cudaError_t error = cudaDeviceGetAttribute(
            &multiprocessors, cudaDevAttrMultiProcessorCount, call->inputs[0].device.device_id);
        if (error != cudaSuccess || count == 0) {
            return cuda_status(call->message, error);
        }
        const auto blocks =
            static_cast<unsigned>(std::min((count + block_threads - 1) / block_threads,
                                           int64_t{multiprocessors} * blocks_per_multiprocessor));
        map_elements<<<blocks, block_threads, 0, static_cast<cudaStream_t>(call->stream)>>>(work,
                                                                                            count);
        return launch_status(call);
    }
};

#endif
