/* The kernel for rows that fit in a block's registers. They need no tile: each thread loads
 * its vectors, and stores them rewritten. That leaves all of the L1 cache to the weights. */
#ifndef KERNELS_REFERENCE_NATIVE_TENSOR_DIRECT_CUH
#define KERNELS_REFERENCE_NATIVE_TENSOR_DIRECT_CUH

#include "kernels/reference/native/tensor/rewrite.cuh"
#include "kernels/reference/native/tensor/states.cuh"
#include "kernels/reference/native/tensor/vector_piece.cuh"

/* Moves that leave the L1 cache alone. Those of a `Wide` block claim no room in it even on the way,
 * and must then ask for the usual time in the L2, or they would be the first to leave it. */
template <bool Wide> struct past_l1 {
    __device__ static uint4 load(const void *from) {
        return __ldcg(static_cast<const uint4 *>(from));
    }

    /* Clang's headers lack __stcg for vectors. */
    __device__ static void store(void *to, uint4 bits) {
        asm volatile("st.global.cg.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(to), "r"(bits.x),
                     "r"(bits.y), "r"(bits.z), "r"(bits.w)
                     : "memory");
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

/* A row is taken by a whole `Wide` block, or else by a warp or a part of one. If it is `Ragged`,
 * its first threads also have one each of the elements before and after the vectors. */
template <class Operation, class Element, int Vectors, bool Wide, bool Ragged>
__global__ void __launch_bounds__(Wide ? DIRECT_THREADS_MAX : TILE_THREADS_MIN, Wide ? 1 : 8)
    rewrite_directly(const __grid_constant__ row_tiling tiling) {
    using Body = vector_piece<Element, Vectors>;
    constexpr int stretch = WARP * Vectors * Body::vector;
    int thread = static_cast<int>(threadIdx.x);
    int lanes = Wide ? WARP : 1 << tiling.team_log2;
    int member = Wide ? thread : thread & (lanes - 1);
    int64_t row =
        Wide ? blockIdx.x : int64_t{blockIdx.x} * tiling.tile_rows + (thread >> tiling.team_log2);
    const auto *input = static_cast<const Element *>(tiling.input.data);
    const Element *x = input + row * tiling.input.pitch;
    bool exists = Wide || row < tiling.rows;
    int head = Ragged ? -vector_phase(x) & (Body::vector - 1) : 0;
    int in_vectors = tiling.width - (Ragged ? tiling.singles : 0);
    int earlier = Wide ? thread / WARP * stretch : 0;
    int column = head + earlier;
    int singles = Ragged && exists && earlier == 0 ? tiling.singles : 0;
    int single = member < head ? member : in_vectors + member;
    ragged_piece<Body> piece(
        Body(exists ? min(stretch, in_vectors - earlier) : 0, thread & (lanes - 1), lanes,
             [=](int offset) { return past_l1<Wide>::load(x + column + offset); }),
        singles, [=] { return static_cast<float>(x[single]); });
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

    Element *y = static_cast<Element *>(tiling.output.data) + row * tiling.output.pitch;
    if (Ragged && piece.has_single) {
        rewriter<Operation, Element>(tiling, 0, numbers).one(y, single, piece.single);
    }
    piece.body.each([&](int place, int offset) {
        auto weight = [&](const void *of) {
            return load_weights<Element, !Ragged>(static_cast<const Element *>(of) + column +
                                                  offset);
        };
        past_l1<Wide>::store(y + column + offset,
                             apply_to_vector<Operation, Element>(
                                 piece.body.bits[place], numbers,
                                 Operation::weights > 0 ? weight(tiling.weight) : uint4{},
                                 Operation::weights > 1 ? weight(tiling.bias) : uint4{}));
    });
}

/* Each kind of row has only the numbers of vectors that the plan gives it. */
template <class Operation, class Element, bool Ragged, bool Wide> auto direct_kernel(int vectors) {
    if constexpr (Ragged && Wide) {
        return vectors == 4   ? rewrite_directly<Operation, Element, 4, Wide, Ragged>
               : vectors == 6 ? rewrite_directly<Operation, Element, 6, Wide, Ragged>
                              : rewrite_directly<Operation, Element, 8, Wide, Ragged>;
    } else if constexpr (Ragged) {
        return vectors == 6 ? rewrite_directly<Operation, Element, 6, Wide, Ragged>
                            : rewrite_directly<Operation, Element, 8, Wide, Ragged>;
    } else if constexpr (Wide) {
        return vectors == 4 ? rewrite_directly<Operation, Element, 4, Wide, Ragged>
                            : rewrite_directly<Operation, Element, 8, Wide, Ragged>;
    } else {
        return vectors == 1   ? rewrite_directly<Operation, Element, 1, Wide, Ragged>
               : vectors == 2 ? rewrite_directly<Operation, Element, 2, Wide, Ragged>
                              : rewrite_directly<Operation, Element, 4, Wide, Ragged>;
    }
}

template <class Operation, class Element, bool Ragged>
void launch_direct(const row_tiling &tiling, void *stream) {
    auto kernel = tiling.tile_rows == 1
                      ? direct_kernel<Operation, Element, Ragged, true>(tiling.vectors)
                      : direct_kernel<Operation, Element, Ragged, false>(tiling.vectors);
    cudaLaunchConfig_t config = configure_tiles(kernel, tiling, stream);
    cudaLaunchKernelEx(&config, kernel, tiling);
}

#endif
