/* The summary of a part of a row, and how a warp merges those of many parts. summarise.cuh says
 * what an Operation has. */
#ifndef KERNELS_REFERENCE_NATIVE_TENSOR_STATES_CUH
#define KERNELS_REFERENCE_NATIVE_TENSOR_STATES_CUH

#include "kernels/reference/native/tensor/piece.cuh"
#include "kernels/reference/native/tensor/posting.cuh"

constexpr int REDUCES = -1;

struct alignas(ROW_STATE_BYTES) row_state {
    float centre;
    float total;
    float count; /* 0 if it summarises nothing */
};

template <class Operation> __device__ row_state merge_states(row_state one, row_state other) {
    row_state both = Operation::merge(one, other);
    return other.count == 0 ? one : one.count == 0 ? other : both;
}

/* Merges the states of the first `count` lanes, for the whole warp. */
template <class Operation> __device__ row_state merge_lanes(row_state state, int count) {
#pragma unroll 1
    for (int distance = 1; distance < count; distance *= 2) {
        state = merge_states<Operation>(state, {__shfl_down_sync(~0U, state.centre, distance),
                                                __shfl_down_sync(~0U, state.total, distance),
                                                __shfl_down_sync(~0U, state.count, distance)});
    }
    return {__shfl_sync(~0U, state.centre, 0), __shfl_sync(~0U, state.total, 0),
            __shfl_sync(~0U, state.count, 0)};
}

template <class Operation> __device__ row_state merge_listed(const row_state *states, int count) {
    int lane = static_cast<int>(threadIdx.x) % WARP;
    return merge_lanes<Operation>(lane < count ? states[lane] : row_state{}, count);
}

/* Merges the states of `count` warps from the `first`. The whole block must call it. */
template <class Operation, int Threads = TILE_THREADS_MAX>
__device__ row_state merge_warps(row_state state, int first, int count) {
    __shared__ row_state of_warps[Threads / WARP];
    if (threadIdx.x % WARP == 0) {
        of_warps[threadIdx.x / WARP] = state;
    }
    __syncthreads();
    return merge_listed<Operation>(of_warps + first, count);
}

__device__ inline posting *postings_of(const row_tiling &tiling, int64_t row) {
    return static_cast<posting *>(tiling.workspace) + row * tiling.segments;
}

__device__ inline void post_state(row_state state, const row_tiling &tiling, int64_t row,
                                  int segment) {
    post(postings_of(tiling, row) + segment, state.centre, state.total);
}

/* Merges what the row's blocks post, for the whole warp. */
template <class Operation>
__device__ row_state await_states(const row_tiling &tiling, int64_t row) {
    row_state state{};
    for (int first = 0; first < tiling.segments; first += WARP) {
        int i = first + static_cast<int>(threadIdx.x) % WARP;
        float2 posted = await_posting(postings_of(tiling, row) + i, i < tiling.segments);
        int64_t count = min(int64_t{tiling.width}, tiling.length - int64_t{i} * tiling.width);
        state = merge_states<Operation>(
            state, {posted.x, posted.y, static_cast<float>(max(count, int64_t{0}))});
    }
    return merge_lanes<Operation>(state, min(tiling.segments, WARP));
}

#endif
