/* Combining the results of threads, always in the same order.
 *
 * The kernels are templates over an operation, a small struct that is passed by value:
 *
 *     Input                          an element
 *     Local, Total                   a result within a block and across blocks; they differ only
 *                                    in the width of argmax's index
 *     start()                        the Local of no elements
 *     take(local, input, at)         adds an element; a Local meets positions in rising order
 *     take_packet(local, words, at)  the same for 16 bytes of elements
 *     combine(left, right)           of two Locals or two Totals
 *     renumber(local, first, step)   maps each position to first + position * step; 64-bit
 *                                    arguments give a Total
 *     store(output, offset, total)   writes a finished result
 */
#ifndef KERNELS_REFERENCE_NATIVE_FOLD_COMBINE_CUH
#define KERNELS_REFERENCE_NATIVE_FOLD_COMBINE_CUH

#include "kernels/reference/native/fold/packets.cuh"
#include "kernels/reference/native/passes.cuh"

namespace fold {

/* For launch bounds: how many blocks fit if a thread has this many registers. Told nothing, the
 * compiler saves registers by waiting for each load before it starts the next. */
constexpr int blocks_with_registers(int registers, int threads = FOLD_THREADS) {
    constexpr int register_file = 65536;
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
    constexpr int resident_threads = 2048;
#elif __CUDA_ARCH__ > 800
    constexpr int resident_threads = 1536;
#else
    constexpr int resident_threads = 1024;
#endif
    int fitting = register_file / registers;
    return (fitting < resident_threads ? fitting : resident_threads) / threads;
}

template <class Op> __device__ typename Op::Total empty_total(const Op &op) {
    return op.renumber(op.start(), int64_t{0}, int64_t{0});
}

template <class Op>
__device__ typename Op::Local single(const Op &op, typename Op::Input input, uint32_t position) {
    return op.renumber(op.take(op.start(), input, 0), position, 0U);
}

/* This thread's share of a contiguous run. */
template <class Op>
__device__ typename Op::Local scan_run(const Op &op, const typename Op::Input *data,
                                       uint32_t length, uint32_t lane, uint32_t lanes,
                                       Rota rota = {}) {
    typename Op::Local local = op.start();
    visit_run(
        data, length, lane, lanes,
        [&](uint4 words, uint32_t position) { local = op.take_packet(local, words, position); },
        [&](typename Op::Input input, uint32_t position) {
            local = op.combine(local, single(op, input, position));
        },
        rota);
    return local;
}

template <class Result> __device__ Result shuffle_down(Result result, uint32_t distance) {
    struct Parts {
        uint32_t at[sizeof(Result) / sizeof(uint32_t)];
    };
    auto parts = bits_as<Parts>(result);
#pragma unroll
    for (uint32_t &part : parts.at) {
        part = __shfl_down_sync(~0U, part, distance);
    }
    return bits_as<Result>(parts);
}

/* The first of each `lanes` neighbouring threads gets their result. `lanes` is a power of two up
 * to 32, and the whole warp must call. */
template <class Op, class Result>
__device__ Result combine_lanes(const Op &op, Result result, uint32_t lanes) {
#pragma unroll
    for (uint32_t distance = 1; distance < FOLD_WARP; distance *= 2) {
        if (distance >= lanes) {
            break;
        }
        result = op.combine(result, shuffle_down(result, distance));
    }
    return result;
}

/* The same where every group of the warp holds the same values. An operation may overload either.
 */
template <class Op, class Result>
__device__ Result combine_repeated(const Op &op, Result result, uint32_t lanes) {
    return combine_lanes(op, result, lanes);
}

/* combine_lanes for any power of two up to the block's size. The whole block must call, with a
 * barrier between two calls. */
template <class Op, class Result>
__device__ Result combine_group(const Op &op, Result result, uint32_t lanes) {
    __shared__ Result of_warp[FOLD_WHOLE_THREADS / FOLD_WARP];
    result = combine_lanes(op, result, min(lanes, uint32_t{FOLD_WARP}));
    if (lanes > FOLD_WARP) {
        uint32_t warp = threadIdx.x / FOLD_WARP;
        uint32_t warps = lanes / FOLD_WARP;
        if (threadIdx.x % FOLD_WARP == 0) {
            of_warp[warp] = result;
        }
        __syncthreads();
        if ((warp & (warps - 1)) == 0) {
            result = combine_repeated(op, of_warp[warp + (threadIdx.x & (warps - 1))], warps);
        }
    }
    return result;
}

/* combine_group for all of a block, once, in fewer instructions. */
template <class Op>
__device__ typename Op::Local combine_block(const Op &op, typename Op::Local local) {
    __shared__ typename Op::Local of_warp[FOLD_WHOLE_THREADS / FOLD_WARP];
    local = combine_lanes(op, local, FOLD_WARP);
    uint32_t lane = threadIdx.x % FOLD_WARP;
    if (lane == 0) {
        of_warp[threadIdx.x / FOLD_WARP] = local;
    }
    __syncthreads();
    return combine_lanes(op, lane < blockDim.x / FOLD_WARP ? of_warp[lane] : op.start(), FOLD_WARP);
}

/* A running result's line in its tile, and its first position in that line. */
struct Slot {
    uint32_t column;
    uint32_t row;

    __device__ Slot(const fold_tile &tile, uint32_t number) {
        uint32_t slow = fold_small_divide(number, tile.fastest);
        uint32_t fast = number - slow * tile.fastest.value;
        column = tile.lengthwise ? slow : fast;
        row = tile.lengthwise ? fast : slow;
    }
};

/* Combines the rows of a row-major tile in shared memory into its first row, between barriers. */
template <class Op, class Result>
__device__ void combine_rows(const Op &op, Result *results, const fold_tile &tile) {
    __syncthreads();
#pragma unroll 1
    for (uint32_t rows = tile.height; rows > 1; rows -= rows / 2) {
        uint32_t distance = (rows - rows / 2) * tile.width;
#pragma unroll 1
        for (uint32_t i = threadIdx.x; i < rows / 2 * tile.width; i += FOLD_THREADS) {
            results[i] = op.combine(results[i], results[i + distance]);
        }
        __syncthreads();
    }
}

/* The part of each line that this block reduces. */
struct Chunk {
    int64_t first;
    int64_t length;

    __device__ explicit Chunk(const fold_pass &pass)
        : first(blockIdx.y * pass.chunk), length(min(pass.chunk, pass.along.extent - first)) {
    }
};

template <class Op>
__device__ void emit(const Op &op, const fold_pass &pass, void *destination, int64_t offset,
                     typename Op::Total total) {
    if (pass.final) {
        op.store(destination, offset, total);
    } else {
        static_cast<typename Op::Total *>(destination)[offset + blockIdx.y * pass.split_step] =
            total;
    }
}

/* Whether this block is the last of `blocks` to arrive, in which case it sees all that the others
 * wrote before. The whole block must call. The ticket starts at 0 and returns to 0. */
__device__ inline bool arrives_last(uint32_t *ticket, uint32_t blocks) {
    uint32_t earlier = 0;
    __syncthreads();
    if (threadIdx.x == 0) {
        asm volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;"
                     : "=r"(earlier)
                     : "l"(__cvta_generic_to_global(ticket)), "r"(blocks - 1)
                     : "memory");
    }
    return __syncthreads_or(threadIdx.x == 0 && earlier == blocks - 1) != 0;
}

__device__ inline void prefetch(const void *address) {
    asm volatile("prefetch.global.L2 [%0];" : : "l"(__cvta_generic_to_global(address)));
}

} // namespace fold

#endif
