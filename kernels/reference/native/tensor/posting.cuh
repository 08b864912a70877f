/* Blocks of one launch that tell one another their results through the workspace. Blocks start in
 * order, so one may wait for any before it, and for a few after it. */
#ifndef KERNELS_REFERENCE_NATIVE_TENSOR_POSTING_CUH
#define KERNELS_REFERENCE_NATIVE_TENSOR_POSTING_CUH

#include "kernels/reference/native/passes.cuh"
#include "kernels/reference/native/sizes.h"
#include "kernels/reference/native/spin.cuh"
#include "kernels/reference/native/tensor/tiling.h"

/* Two floats in one word. Arithmetic never gives the NaN that has every bit set, so that stands for
 * a place where nothing has been posted. */
using posting = unsigned long long;

template <int Threads> __global__ void clear_postings(posting *places, int64_t count) {
    allow_next_pass();
    if (int64_t i = int64_t{blockIdx.x} * Threads + threadIdx.x; i < count) {
        places[i] = ~posting{0};
    }
}

/* Clears `count` places while the kernel's first blocks load their tiles. */
template <class... More>
void launch_posting(const cudaLaunchConfig_t &config, int64_t count,
                    void (*kernel)(row_tiling, More...), row_tiling tiling, More... more) {
    constexpr int threads = 256;
    clear_postings<threads>
        <<<static_cast<unsigned>(divide_up(count, threads)), threads, 0, config.stream>>>(
            static_cast<posting *>(tiling.workspace), count);
    void *arguments[] = {&tiling, &more...};
    launch_later_pass(config, reinterpret_cast<const void *>(kernel), arguments);
}

__device__ inline void post(volatile posting *place, float first, float second) {
    await_earlier_pass();
    *place = posting{__float_as_uint(second)} << 32 | __float_as_uint(first);
}

/* The whole warp must call it, and stays together: shuffles after lanes have parted cost
 * microseconds. A lane that is not `wanted` gets zeros. */
__device__ inline float2 await_posting(const volatile posting *place, bool wanted) {
    await_earlier_pass();
    posting seen = wanted ? ~posting{0} : 0;
    spin_until([&] {
        if (seen == ~posting{0}) {
            seen = *place;
        }
        return __all_sync(~0U, seen != ~posting{0}) != 0;
    });
    return {__uint_as_float(static_cast<unsigned>(seen)),
            __uint_as_float(static_cast<unsigned>(seen >> 32))};
}

#endif
