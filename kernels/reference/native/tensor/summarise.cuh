/* The kernels of every operation that first summarises each row, and then either writes the summary
 * or rewrites the row with it. An Operation has:
 *
 *     gather(piece), merge(state, state)   the summary of a piece, and of two neighbours
 *     finish(state, tiling)                two numbers, of which the first is a reduction's result
 *     weights                              how many vectors `apply` takes; -1 if it reduces
 *     apply(x, numbers, w, b)              an element's result
 *
 * Summaries are merged in an order that only the tiling decides, so results repeat bit for bit. */
#ifndef KERNELS_REFERENCE_NATIVE_TENSOR_SUMMARISE_CUH
#define KERNELS_REFERENCE_NATIVE_TENSOR_SUMMARISE_CUH

#include "kernels/common/cuda_status.h"
#include "kernels/reference/native/sizes.h"
#include "kernels/reference/native/tensor/direct.cuh"
#include "kernels/reference/native/tensor/held_row.cuh"
#include "kernels/reference/native/tensor/rewrite.cuh"
#include "kernels/reference/native/tensor/stream.cuh"

#include <algorithm>
#include <cooperative_groups.h>

constexpr int LARGEST_TILE_BYTES = (64 << 10) + CACHE_LINE_BYTES;

__host__ __device__ inline bool needs_merging(const row_tiling &tiling) {
    return tiling.segments > 1 && !tiling.clustered && !tiling.posted;
}

template <class Element>
__device__ void write_result(const row_tiling &tiling, int64_t row, float result) {
    static_cast<Element *>(tiling.output.data)[row * tiling.output.pitch] =
        static_cast<Element>(result);
}

/* Rows that one thread holds, or several lanes together. */
template <class Operation, class Element, int LanesLog2>
__global__ void __launch_bounds__(TILE_THREADS_MAX, 2)
    summarise_held_rows(const __grid_constant__ row_tiling tiling) {
    constexpr bool alone = LanesLog2 == 0;
    constexpr int weights = Operation::weights;
    /* As floats they cost an element one load, in place of two loads and two conversions. */
    __shared__ float2 staged[weights > 0 ? (HELD_ROW_MAX + 1) << LanesLog2 : 1];
#pragma unroll 1
    for (int i = static_cast<int>(threadIdx.x); weights > 0 && i < tiling.width;
         i += static_cast<int>(blockDim.x)) {
        auto weight = [=](const void *of) {
            return load_weight(static_cast<const Element *>(of) + i);
        };
        staged[i] = {weight(tiling.weight), weights > 1 ? weight(tiling.bias) : 0};
    }
    row_tile<Element> tile(tiling, blockIdx.x, 0);
    tile.load(tiling);
#pragma unroll 1
    for (int first = 0; first < tile.rows; first += static_cast<int>(blockDim.x) >> LanesLog2) {
        int row = first + (alone ? static_cast<int>(threadIdx.x) : tile.own_row(tiling));
        if (alone && row >= tile.rows) {
            break;
        }
        Element *at = tile.shared + row * tiling.width;
        held_row<Element, LanesLog2> held(at, alone || row < tile.rows ? tiling.width : 0);
        float2 numbers = Operation::finish(Operation::gather(held), tiling);
        if constexpr (weights != REDUCES) {
            held.each([&](int place, int offset) {
                float2 both = weights > 0 ? staged[offset] : float2{};
                at[offset] =
                    static_cast<Element>(Operation::apply(held.of[place], numbers, both.x, both.y));
            });
        } else if (held.lane == 0 && row < tile.rows) {
            write_result<Element>(tiling, tile.first_row + row, numbers.x);
        }
    }
    if constexpr (Operation::weights != REDUCES) {
        tile.store(tiling.output);
    }
}

/* Loops would cost a row of one vector more than its elements do. */
template <class Operation, class Element>
__device__ void reduce_vectors(const row_tile<Element> &tile, const row_tiling &tiling) {
    using Pack = decltype(vector_row<Element>::pack);
#pragma unroll 1
    for (int row = static_cast<int>(threadIdx.x); row < tile.rows;
         row += static_cast<int>(blockDim.x)) {
        vector_row<Element> x{Pack::read(tile.shared + row * Pack::count)};
        write_result<Element>(tiling, tile.first_row + row,
                              Operation::finish(Operation::gather(x), tiling).x);
    }
}

template <class Operation, class Element, bool Aligned>
__device__ void summarise_in_teams(const row_tile<Element> &tile, const row_tiling &tiling) {
    auto piece = row_piece<Element, Aligned>::whole(tile.shared, tile.width, tiling.team_log2);
#pragma unroll 1
    for (int first = 0; first < tile.rows;
         first += static_cast<int>(blockDim.x) >> tiling.team_log2) {
        int row = first + tile.own_row(tiling);
        piece.at = tile.shared + row * tile.width;
        piece.count = row < tile.rows ? tile.width : 0;
        float2 numbers = Operation::finish(Operation::gather(piece), tiling);
        if constexpr (Operation::weights != REDUCES) {
            rewriter<Operation, Element>(tiling, 0, numbers).all(piece);
        } else if (piece.lane == 0 && row < tile.rows) {
            write_result<Element>(tiling, tile.first_row + row, numbers.x);
        }
    }
}

/* Rows that a warp, or a part of one, takes alone. */
template <class Operation, class Element, bool Aligned>
__global__ void __launch_bounds__(TILE_THREADS_MAX, 2)
    summarise_short_rows(const __grid_constant__ row_tiling tiling) {
    row_tile<Element> tile(tiling, blockIdx.x, 0);
    tile.load(tiling);
    if (Operation::weights == REDUCES && Aligned && tiling.width == vector_length<Element>) {
        reduce_vectors<Operation>(tile, tiling);
    } else {
        summarise_in_teams<Operation, Element, Aligned>(tile, tiling);
    }
    if constexpr (Operation::weights != REDUCES) {
        tile.store(tiling.output);
    }
}

/* Each block sends its state to all the others, so none is asked for anything after it has left. A
 * block may be sent to once it has arrived at the cluster's barrier, which it does as it starts. */
template <class Operation>
__device__ row_state merge_cluster(row_state state, int segment, int segments) {
#if __CUDA_ARCH__ >= 900
    __shared__ row_state of_blocks[TILE_CLUSTER_MAX];
    auto cluster = cooperative_groups::this_cluster();
    cluster.barrier_wait();
    if (static_cast<int>(threadIdx.x) < segments) {
        *cluster.map_shared_rank(of_blocks + segment, threadIdx.x) = state;
    }
    cluster.sync();
    return merge_listed<Operation>(of_blocks, segments);
#else
    return state;
#endif
}

/* The same through the workspace, which binds no blocks to one part of the device. */
template <class Operation>
__device__ row_state merge_posted(row_state state, const row_tiling &tiling, int64_t row,
                                  int segment) {
    __shared__ row_state of_row;
    if (threadIdx.x == 0) {
        post_state(state, tiling, row, segment);
    }
    if (threadIdx.x < WARP) {
        state = await_states<Operation>(tiling, row);
        if (threadIdx.x == 0) {
            of_row = state;
        }
    }
    __syncthreads();
    return of_row;
}

/* Rows that take several warps, or several blocks. Blocks that cannot wait for one another leave
 * their states in the workspace for merge_segments, and run again with `merged` to rewrite the row.
 */
template <class Operation, class Element, bool Aligned>
__global__ void __launch_bounds__(TILE_THREADS_MAX, 2)
    summarise_long_rows(const __grid_constant__ row_tiling tiling, bool merged) {
    using Piece = row_piece<Element, Aligned>;
#if __CUDA_ARCH__ >= 900
    if (tiling.clustered) {
        asm volatile("barrier.cluster.arrive.relaxed.aligned;");
    }
#endif
    /* Blocks that do not wait go down the rows first, and so share their weights. The second
     * pass goes backwards, and begins with what the first has left in the cache. */
    bool is_split = needs_merging(tiling);
    unsigned number = merged ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
    auto rows = static_cast<unsigned>(tiling.rows);
    auto tile = is_split && Operation::weights > 0
                    ? row_tile<Element>(tiling, number % rows, number / rows)
                    : row_tile<Element>::numbered(tiling, number);
    tile.load(tiling);
    int warps_log2 = tiling.team_log2 - 5;
    int row = static_cast<int>(threadIdx.x >> tiling.team_log2);
    int member = static_cast<int>(threadIdx.x) & ((1 << tiling.team_log2) - 1);
    Element *start = tile.shared + row * tile.width;
    Piece piece = Piece::cut(start, row < tile.rows ? tile.width : 0, member / WARP,
                             Piece::share(tile.width, warps_log2), member % WARP, WARP);
    auto *states = static_cast<row_state *>(tiling.workspace);
    row_state state = merged ? states[gridDim.x + tile.first_row]
                             : merge_warps<Operation>(Operation::gather(piece), row << warps_log2,
                                                      1 << warps_log2);
    if (tiling.clustered) {
        state = merge_cluster<Operation>(state, tile.segment, tiling.segments);
    } else if (Operation::weights != REDUCES && tiling.posted) {
        state = merge_posted<Operation>(state, tiling, tile.first_row, tile.segment);
    } else if (is_split && !merged) {
        if (threadIdx.x == 0) {
            states[tile.first_row * tiling.segments + tile.segment] = state;
        }
        return;
    }
    float2 numbers = Operation::finish(state, tiling);
    if constexpr (Operation::weights != REDUCES) {
        rewriter<Operation, Element>(tiling, tile.column + (piece.at - start), numbers).all(piece);
        tile.store(tiling.output);
    } else if (member == 0 && tile.segment == 0 && row < tile.rows) {
        write_result<Element>(tiling, tile.first_row + row, numbers.x);
    }
}

/* A block for each row. */
template <class Operation, class Element>
__global__ void __launch_bounds__(TILE_THREADS_MAX)
    merge_segments(const __grid_constant__ row_tiling tiling) {
    auto *states = static_cast<row_state *>(tiling.workspace);
    row_state state{};
#pragma unroll 4
    for (int i = static_cast<int>(threadIdx.x); i < tiling.segments;
         i += static_cast<int>(blockDim.x)) {
        state = merge_states<Operation>(state, states[int64_t{blockIdx.x} * tiling.segments + i]);
    }
    state = merge_warps<Operation>(merge_lanes<Operation>(state, WARP), 0,
                                   static_cast<int>(blockDim.x) / WARP);
    if (threadIdx.x == 0 && Operation::weights == REDUCES) {
        write_result<Element>(tiling, blockIdx.x, Operation::finish(state, tiling).x);
    } else if (threadIdx.x == 0) {
        states[tiling.blocks + blockIdx.x] = state;
    }
}

/* Only the norms hold rows in more than two lanes. */
template <class Operation, class Element, int LanesLog2 = 0>
auto held_kernel(int lanes_log2) -> void (*)(row_tiling) {
    if constexpr (LanesLog2 < (Operation::weights > 0 ? 5 : 1)) {
        if (lanes_log2 > LanesLog2) {
            return held_kernel<Operation, Element, LanesLog2 + 1>(lanes_log2);
        }
    }
    return summarise_held_rows<Operation, Element, LanesLog2>;
}

template <class Operation, class Element, bool Aligned>
void launch_summary(const row_tiling &tiling, void *stream) {
    if constexpr (Operation::weights > 0 || (Operation::weights == 0 && Aligned)) {
        if (tiling.vectors > 0) {
            launch_direct<Operation, Element, !Aligned>(tiling, stream);
            return;
        }
    }
    if constexpr (Operation::weights > 0) {
        if (tiling.streamed) {
            launch_stream<Operation, Element, Aligned>(tiling, stream);
            return;
        }
    }
    if (1 << tiling.team_log2 <= WARP) {
        auto kernel = tiling.held ? held_kernel<Operation, Element>(tiling.team_log2)
                                  : summarise_short_rows<Operation, Element, Aligned>;
        cudaLaunchConfig_t config = configure_tiles(kernel, tiling, stream);
        cudaLaunchKernelEx(&config, kernel, tiling);
        return;
    }
    auto kernel = summarise_long_rows<Operation, Element, Aligned>;
    cudaLaunchConfig_t config = configure_tiles(kernel, tiling, stream);
    cudaLaunchAttribute cluster{};
    cluster.id = cudaLaunchAttributeClusterDimension;
    cluster.val.clusterDim = {static_cast<unsigned>(tiling.segments), 1, 1};
    if (tiling.clustered) {
        cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
        config.attrs = &cluster;
        config.numAttrs = 1;
    }
    if (tiling.posted) {
        launch_posting(config, tiling.blocks, kernel, tiling, false);
        return;
    }
    cudaLaunchKernelEx(&config, kernel, tiling, false);
    if (needs_merging(tiling)) {
        merge_segments<Operation, Element>
            <<<static_cast<unsigned>(tiling.rows),
               tiling.segments <= 4 * WARP ? WARP : TILE_THREADS_MAX, 0, config.stream>>>(tiling);
        if (Operation::weights != REDUCES) {
            cudaLaunchKernelEx(&config, kernel, tiling, true);
        }
    }
}

template <class Operation> assay_status launch_summary(assay_call *call, const row_tiling *tiling) {
    return with_element_type(call, [&](auto element) {
        using Element = decltype(element);
        auto *launch = tiling->aligned ? launch_summary<Operation, Element, true>
                                       : launch_summary<Operation, Element, false>;
        launch(*tiling, call->stream);
        return launch_status(call);
    });
}

/* 0 unless both the device and the code that it runs have clusters. */
template <class Operation> int summary_cluster_limit(const assay_call *) {
    static const int limit = [] {
        auto kernel = summarise_long_rows<Operation, float, false>;
        cudaFuncAttributes built{};
        int most = 0;
        if (cudaFuncGetAttributes(&built, kernel) == cudaSuccess && built.ptxVersion >= 90) {
            row_tiling largest{};
            largest.blocks = TILE_CLUSTER_MAX;
            largest.threads = TILE_THREADS_MAX;
            largest.shared_bytes = LARGEST_TILE_BYTES;
            cudaLaunchConfig_t config = configure_tiles(kernel, largest, nullptr);
            cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
            cudaOccupancyMaxPotentialClusterSize(&most, kernel, &config);
        }
        return std::min<int>(most, TILE_CLUSTER_MAX);
    }();
    return limit;
}

template <class Operation>
constexpr row_kernels summary_kernels = {launch_summary<Operation>,
                                         summary_cluster_limit<Operation>};

#endif
