/* The kernel for aligned rows that fit in a block's registers. They need no tile: each thread loads
 * its vectors, and stores them rewritten. That leaves all of the L1 cache to the weights. */
#ifndef KERNELS_REFERENCE_NATIVE_TENSOR_DIRECT_CUH
#define KERNELS_REFERENCE_NATIVE_TENSOR_DIRECT_CUH

#include "kernels/reference/native/tensor/states.cuh"
#include "kernels/reference/native/tensor/vector_piece.cuh"

/* Moves that leave the L1 cache alone. Those of a `Wide` block claim no room in it even on the way,
 * and must then ask for the usual time in the L2, or they would be the first to leave it. */
template <bool Wide> struct past_l1 {
    __device__ static uint4 load(const void *from) {
        return __ldcg(static_cast<const uint4 *>(from));
    }

    __device__ static void store(void *to, uint4 bits) {
        __stcg(static_cast<uint4 *>(to), bits);
    }
};

#if __CUDA_ARCH__ >= 800
template <> struct past_l1<true> {
    __device__ static uint64_t usual_policy() {
        uint64_t policy = 0;
        asm("createpolicy.fractional.L2::evict_normal.b64 %0, 1.0;" : "=l"(policy));
        return policy;
    }

    __device__ static uint4 load(const void *from) {
        uint4 bits;
        asm volatile("ld.global.L1::no_allocate.L2::cache_hint.v4.u32 {%0, %1, %2, %3}, [%4], %5;"
                     : "=r"(bits.x), "=r"(bits.y), "=r"(bits.z), "=r"(bits.w)
                     : "l"(from), "l"(usual_policy()));
        return bits;
    }

    __device__ static void store(void *to, uint4 bits) {
        asm volatile(
            "st.global.L1::no_allocate.L2::cache_hint.v4.u32 [%0], {%1, %2, %3, %4}, %5;" ::"l"(to),
            "r"(bits.x), "r"(bits.y), "r"(bits.z), "r"(bits.w), "l"(usual_policy()));
    }
};
#endif

/* A row is taken by a whole `Wide` block, or else by a warp or a part of one. */
template <class Operation, class Element, int Vectors, bool Wide>
__global__ void __launch_bounds__(Wide ? DIRECT_THREADS_MAX : TILE_THREADS_MIN, Wide ? 1 : 8)
    rewrite_directly(const __grid_constant__ row_tiling tiling) {
    using Piece = vector_piece<Element, Vectors>;
    using Pack = typename Piece::Pack;
    constexpr int stretch = WARP * Vectors * Piece::vector;
    int thread = static_cast<int>(threadIdx.x);
    int lanes = Wide ? WARP : 1 << tiling.team_log2;
    int64_t row =
        Wide ? blockIdx.x : int64_t{blockIdx.x} * tiling.tile_rows + (thread >> tiling.team_log2);
    int column = Wide ? thread / WARP * stretch : 0;
    int count = Wide ? min(stretch, tiling.width - column) : row < tiling.rows ? tiling.width : 0;
    const auto *input = static_cast<const Element *>(tiling.input.data);
    const Element *x = input + row * tiling.input.pitch + column;
    Piece piece(count, thread & (lanes - 1), lanes,
                [=](int offset) { return past_l1<Wide>::load(x + offset); });
    if (thread == 0 && tiling.lookahead > 0) {
        prefetch_run(input, tiling.rows * tiling.length, row * tiling.length + tiling.lookahead,
                     tiling.tile_rows * tiling.width);
    }

    row_state state = Operation::gather(piece);
    if constexpr (Wide) {
        state = merge_warps<Operation, DIRECT_THREADS_MAX>(state, 0,
                                                           static_cast<int>(blockDim.x) / WARP);
    }
    float2 numbers = Operation::finish(state, tiling);

    Element *y = static_cast<Element *>(tiling.output.data) + row * tiling.output.pitch + column;
    piece.each([&](int place, int offset) {
        auto weight = [&](const void *of) {
            return __ldg(reinterpret_cast<const uint4 *>(static_cast<const Element *>(of) + column +
                                                         offset));
        };
        Pack pack(piece.bits[place]);
        Pack w(Operation::weights > 0 ? weight(tiling.weight) : uint4{});
        Pack b(Operation::weights > 1 ? weight(tiling.bias) : uint4{});
#pragma unroll
        for (int i = 0; i < Pack::count; i++) {
            pack.of[i] = Operation::apply(pack.of[i], numbers, w.of[i], b.of[i]);
        }
        past_l1<Wide>::store(y + offset, pack.bits());
    });
}

template <class Operation, class Element>
void launch_direct(const row_tiling &tiling, void *stream) {
    auto kernel = tiling.vectors == 1     ? rewrite_directly<Operation, Element, 1, false>
                  : tiling.vectors == 2   ? rewrite_directly<Operation, Element, 2, false>
                  : tiling.vectors == 8   ? rewrite_directly<Operation, Element, 8, true>
                  : tiling.tile_rows == 1 ? rewrite_directly<Operation, Element, 4, true>
                                          : rewrite_directly<Operation, Element, 4, false>;
    cudaLaunchConfig_t config = configure_tiles(kernel, tiling, stream);
    cudaLaunchKernelEx(&config, kernel, tiling);
}

#endif
