/* A block that loads its data, works on it and leaves keeps memory busy only during the first of
 * these. So it also asks the L2 for the data of a later block. Memory then works without a pause,
 * and each block's own load is short, and about as long as its neighbours'. */
#ifndef KERNELS_REFERENCE_NATIVE_TENSOR_PREFETCH_CUH
#define KERNELS_REFERENCE_NATIVE_TENSOR_PREFETCH_CUH

#include <cstdint>

/* Asks for the `count` elements from `first`, as far as they are among the `size` at `data`. It is
 * one instruction for one thread from sm_90 on, and nothing before that. */
template <class Element>
__device__ void prefetch_run([[maybe_unused]] const Element *data, [[maybe_unused]] int64_t size,
                             [[maybe_unused]] int64_t first, [[maybe_unused]] int count) {
#if __CUDA_ARCH__ >= 900
    constexpr uint64_t unit = 16;
    if (first >= size) {
        return;
    }
    uint64_t begin = (__cvta_generic_to_global(data + first) + unit - 1) & -unit;
    uint64_t end = __cvta_generic_to_global(data + min(first + count, size)) & -unit;
    if (begin < end) {
        asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(begin),
                     "r"(static_cast<unsigned>(end - begin)));
    }
#endif
}

#endif
