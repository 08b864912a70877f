/* Sums of u32 that give half of their work to a stream of their own, and order it well or badly. */
#include "kernels/common/cuda_status.h"
#include "kernels/planted/fault.h"

#include <algorithm>

namespace {

constexpr int block_threads = 256;
constexpr int loads_per_thread = 16;

__global__ void add_all(const unsigned *values, int64_t count, unsigned *total) {
    unsigned sum = 0;
#pragma unroll 8
    for (int64_t i = int64_t{blockIdx.x} * block_threads + threadIdx.x; i < count;
         i += int64_t{gridDim.x} * block_threads) {
        sum += values[i];
    }
    for (int distance = warpSize / 2; distance > 0; distance /= 2) {
        sum += __shfl_xor_sync(~0U, sum, distance);
    }
    if (threadIdx.x % warpSize == 0) {
        atomicAdd(total, sum);
    }
}

struct side_stream {
    cudaStream_t stream = nullptr;
    cudaEvent_t event = nullptr;

    side_stream() {
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    }

    void order(cudaStream_t first, cudaStream_t then) const {
        cudaEventRecord(event, first);
        cudaStreamWaitEvent(then, event);
    }
};

enum ordering : unsigned char { FORKS = 1, JOINS = 2, FIRST_HALF_ASIDE = 4, JOINS_LAST = 8 };

template <int Ordering> assay_status sum_in_halves(const assay_target *sound, assay_call *call) {
    if (!assay_op_is(call, "reduce.sum") || call->attribute_count != 0 ||
        !assay_dtype_is(call->inputs, ASSAY_UINT, 32)) {
        return sound->run(call);
    }
    static const side_stream sides[2];
    auto given = static_cast<cudaStream_t>(call->stream);
    const auto *values = static_cast<const unsigned *>(call->inputs->data);
    auto *total = static_cast<unsigned *>(call->outputs->data);
    int64_t count = assay_element_count(call->inputs);
    int64_t blocks = std::min<int64_t>(count / (2L * block_threads * loads_per_thread) + 1, 1024);
    cudaStream_t streams[2] = {Ordering & FIRST_HALF_ASIDE ? sides[0].stream : given,
                               sides[1].stream};
    cudaMemsetAsync(total, 0, sizeof *total, given);
    for (int half = 0; half < 2 && (Ordering & FORKS) != 0; half++) {
        sides[half].order(given, streams[half]);
    }
    for (int half = 0; half < 2; half++) {
        int64_t first = count * half / 2;
        add_all<<<blocks, block_threads, 0, streams[half]>>>(values + first,
                                                             count * (half + 1) / 2 - first, total);
    }
    for (int half = (Ordering & JOINS_LAST) != 0; half < ((Ordering & JOINS) != 0 ? 2 : 1);
         half++) {
        sides[half].order(streams[half], given);
    }
    return launch_status(call);
}

} // namespace

PLANTED_FAULTS(streams) = {
    {"stream-astray", "stream", "reduce", "sums half on a stream that it neither forks nor joins",
     sum_in_halves<0>},
    {"stream-not-joined", "stream", "reduce", "sums half on a stream that it forks but never joins",
     sum_in_halves<FORKS>},
    {"stream-not-forked", "stream", "reduce",
     "sums half on a stream that it joins but never forked", sum_in_halves<JOINS>},
    {"one-of-two-joined", "stream", "reduce", "forks two streams and joins only the first",
     sum_in_halves<FORKS | FIRST_HALF_ASIDE>},
    {"last-of-two-joined", "stream", "reduce", "forks two streams and joins only the second",
     sum_in_halves<FORKS | JOINS | FIRST_HALF_ASIDE | JOINS_LAST>},
    {"joined-streams", "sound", "reduce",
     "is right: it sums half on a stream that it forks and joins", sum_in_halves<FORKS | JOINS>},
    {},
};
