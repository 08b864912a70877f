/* A correct sum of u32 at three speeds, for trying the speed gates. The delay is inside the one
 * kernel: a further launch costs a quarter of a 10 us call, and not the same in every process. */
#include "kernels/common/cuda_status.h"
#include "kernels/planted/fault.h"

#include <algorithm>

namespace {

constexpr int block_threads = 1024;

/* What the call takes on an H100 with no delay, so that delays are shares of it there. */
constexpr double fixed_nanoseconds = 7000;
constexpr double bytes_per_nanosecond = 3000;

__global__ void __launch_bounds__(block_threads)
    late_sum(const uint4 *words, int64_t count, unsigned *total, long long delay_cycles) {
    for (long long began = clock64(); clock64() - began < delay_cycles;) {
    }
    unsigned sum = 0;
    int64_t step = int64_t{gridDim.x} * block_threads;
#pragma unroll 4
    for (int64_t i = int64_t{blockIdx.x} * block_threads + threadIdx.x; i < count; i += step) {
        uint4 word = words[i];
        sum += word.x + word.y + word.z + word.w;
    }
    __shared__ unsigned of_block;
    if (threadIdx.x == 0) {
        of_block = 0;
    }
    __syncthreads();
    atomicAdd(&of_block, sum);
    __syncthreads();
    if (threadIdx.x == 0) {
        atomicAdd(total, of_block);
    }
}

assay_status supports(const assay_target *, assay_call *call) {
    bool whole_words = assay_element_count(call->inputs) % 4 == 0 &&
                       reinterpret_cast<uintptr_t>(call->inputs->data) % sizeof(uint4) == 0;
    bool plain_sum = assay_op_is(call, "reduce.sum") && call->attribute_count == 0;
    return plain_sum && whole_words && assay_dtype_is(call->inputs, ASSAY_UINT, 32)
               ? ASSAY_OK
               : ASSAY_UNSUPPORTED;
}

template <int percent> assay_status run_late(const assay_target *, assay_call *call) {
    auto stream = static_cast<cudaStream_t>(call->stream);
    auto *total = static_cast<unsigned *>(call->outputs->data);
    int device = call->inputs->device.device_id;
    int64_t words = assay_element_count(call->inputs) / 4;
    int processors = 1;
    int kilohertz = 0;
    cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device);
    cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, device);
    double usual =
        fixed_nanoseconds + static_cast<double>(words) * sizeof(uint4) / bytes_per_nanosecond;
    double cycles = std::min(usual * percent / 100, 1e6) * kilohertz / 1e6;
    cudaMemsetAsync(total, 0, sizeof *total, stream);
    late_sum<<<processors, block_threads, 0, stream>>>(
        static_cast<const uint4 *>(call->inputs->data), words, total,
        static_cast<long long>(cycles));
    return launch_status(call);
}

} // namespace

PLANTED_FAULTS(slowdown) = {
    {"slow-0", "speed", "reduce", "is right, and the baseline of the two below", run_late<0>,
     supports},
    {"slow-3", "speed", "reduce", "is right, and about 3% slower", run_late<3>, supports},
    {"slow-10", "speed", "reduce", "is right, and about 10% slower", run_late<10>, supports},
    {},
};
