/* Blocks of one launch that tell one another their results through the workspace. Blocks start in
 * order, so one may wait for any before it, and for a few after it. */
#ifndef KERNELS_REFERENCE_NATIVE_TENSOR_POSTING_CUH
#define KERNELS_REFERENCE_NATIVE_TENSOR_POSTING_CUH

#include "kernels/reference/native/spin.cuh"
#include "kernels/reference/native/tensor/tiling.h"

/* Two floats in one word. Arithmetic never gives the NaN that has every bit set, so that stands for
 * a place where nothing has been posted. */
using posting = unsigned long long;

inline void clear_postings(const row_tiling &tiling, int64_t count, void *stream) {
    cudaMemsetAsync(tiling.workspace, 0xFF, count * sizeof(posting),
                    static_cast<cudaStream_t>(stream));
}

__device__ inline void post(volatile posting *place, float first, float second) {
    *place = posting{__float_as_uint(second)} << 32 | __float_as_uint(first);
}

/* The whole warp must call it, and stays together: shuffles after lanes have parted cost
 * microseconds. A lane that is not `wanted` gets zeros. */
__device__ inline float2 await_posting(const volatile posting *place, bool wanted) {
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
