/* Faults of reductions that only a GPU can show. */
#include "kernels/common/cuda_status.h"
#include "kernels/planted/fault.h"

#include <algorithm>
#include <cinttypes>

namespace {

constexpr int THREADS = 256;

/* A whole, contiguous f32 sum with no options. Every other call is left to the sound target. */
bool is_plain_sum(const assay_call *call) {
    return assay_op_is(call, "reduce.sum") && call->attribute_count == 0 &&
           assay_dtype_is(&call->inputs[0], ASSAY_FLOAT, 32);
}

/* The naive kernels are held to the bound for any order, so that only their fault shows. */
assay_status promise_any_order(const assay_target *sound, assay_call *call) {
    assay_status status = sound->supports(call);
    return status == ASSAY_OK && is_plain_sum(call)
               ? assay_promise(call, "subnormals=flush depth=%" PRId64,
                               assay_element_count(&call->inputs[0]))
               : status;
}

__device__ float block_sum(float sum) {
    __shared__ float sums[THREADS];
    sums[threadIdx.x] = sum;
    __syncthreads();
    for (int i = 1; threadIdx.x == 0 && i < THREADS; i++) {
        sum += sums[i];
    }
    return sum;
}

__global__ void sum_by_wide_loads(const float *input, int64_t count, float *output) {
    float sum = 0;
    for (int64_t i = threadIdx.x; i < count / 4; i += THREADS) {
        float4 four = reinterpret_cast<const float4 *>(input)[i];
        sum += four.x + four.y + four.z + four.w;
    }
    if (threadIdx.x < count % 4) {
        sum += input[count - 1 - threadIdx.x];
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0) {
        *output = sum;
    }
}

__device__ float share_of_sum(const float *input, int64_t count) {
    float sum = 0;
    for (int64_t i = int64_t{blockIdx.x} * THREADS + threadIdx.x; i < count;
         i += int64_t{gridDim.x} * THREADS) {
        sum += input[i];
    }
    return block_sum(sum);
}

__global__ void sum_by_block(const float *input, int64_t count, float *sums) {
    float sum = share_of_sum(input, count);
    if (threadIdx.x == 0) {
        sums[blockIdx.x] = sum;
    }
}

__global__ void sum_by_atomics(const float *input, int64_t count, float *output) {
    float sum = share_of_sum(input, count);
    /* The atomic flushes subnormals, but that is another fault. */
    if (threadIdx.x == 0 && gridDim.x == 1) {
        *output = sum;
    } else if (threadIdx.x == 0) {
        atomicAdd(output, sum);
    }
}

template <class Kernel> assay_status launch(assay_call *call, Kernel kernel, int64_t blocks) {
    kernel<<<blocks, THREADS, 0, static_cast<cudaStream_t>(call->stream)>>>(
        static_cast<const float *>(call->inputs[0].data), assay_element_count(&call->inputs[0]),
        static_cast<float *>(call->outputs[0].data));
    return launch_status(call);
}

assay_status wide_load(const assay_target *sound, assay_call *call) {
    constexpr int64_t one_block_max = 1 << 22;
    return is_plain_sum(call) && assay_element_count(&call->inputs[0]) <= one_block_max
               ? launch(call, sum_by_wide_loads, 1)
               : sound->run(call);
}

assay_status float_atomics(const assay_target *sound, assay_call *call) {
    if (!is_plain_sum(call)) {
        return sound->run(call);
    }
    assay_status status =
        cuda_status(call->message, cudaMemsetAsync(call->outputs[0].data, 0, sizeof(float),
                                                   static_cast<cudaStream_t>(call->stream)));
    int64_t blocks = std::clamp<int64_t>(assay_element_count(&call->inputs[0]) / THREADS, 1, 4096);
    return status == ASSAY_OK ? launch(call, sum_by_atomics, blocks) : status;
}

assay_status default_stream(const assay_target *sound, assay_call *call) {
    void *given = call->stream;
    call->stream = nullptr;
    assay_status status = sound->run(call);
    call->stream = given;
    return status;
}

assay_status room_for_partials(const assay_target *sound, assay_call *call) {
    if (!is_plain_sum(call)) {
        return sound->workspace_size(call);
    }
    call->workspace_size = THREADS * sizeof(float);
    return ASSAY_OK;
}

assay_status second_pass_astray(const assay_target *sound, assay_call *call) {
    if (!is_plain_sum(call)) {
        return sound->run(call);
    }
    auto *partials = static_cast<float *>(call->workspace);
    sum_by_block<<<THREADS, THREADS, 0, static_cast<cudaStream_t>(call->stream)>>>(
        static_cast<const float *>(call->inputs[0].data), assay_element_count(&call->inputs[0]),
        partials);
    sum_by_block<<<1, THREADS>>>(partials, THREADS, static_cast<float *>(call->outputs[0].data));
    return launch_status(call);
}

} // namespace

PLANTED_FAULTS(reduce) = {
    {"wide-load", "alignment", "reduce", "loads four floats at a time, whatever their alignment",
     wide_load, promise_any_order},
    {"float-atomics", "determinism", "reduce",
     "promises the same bits, but merges its blocks with float atomics", float_atomics,
     promise_any_order},
    {"default-stream", "stream", "reduce", "works on the default stream, not the one given",
     default_stream},
    {"second-pass-default-stream", "stream", "reduce",
     "merges its blocks' sums on the default stream", second_pass_astray, promise_any_order,
     room_for_partials},
    {},
};
