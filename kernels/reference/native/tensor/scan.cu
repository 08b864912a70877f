/* cumsum in one pass, with the same bits in every run. Each thread sums its own stretch of the
 * tile, learns the sum of all that lies before it, and goes over the stretch again. */
#include "kernels/common/cuda_status.h"
#include "kernels/reference/native/tensor/piece.cuh"
#include "kernels/reference/native/tensor/posting.cuh"

namespace {

/* The sum of the row's earlier segments, for one warp. Segments post their totals, the last of
 * every 32 also that of the 32, and so on upwards. A decoupled look-back adds whatever is ready,
 * and so in an order that varies; this always adds the same tree, and no block waits at the end of
 * a chain. */
__device__ float sum_of_earlier(volatile posting *level, int segment, int segments, float total) {
    int lane = static_cast<int>(threadIdx.x) % WARP;
    float earlier = 0;
    for (bool completes = true;; segment /= WARP) {
        if (completes && lane == 0) {
            post(level + segment, total, 0);
        }
        if (segment == 0) {
            return earlier;
        }
        int place = segment % WARP;
        float sum = await_posting(level + segment - place + lane, lane < place).x;
        for (int distance = WARP / 2; distance > 0; distance /= 2) {
            sum += __shfl_xor_sync(~0U, sum, distance);
        }
        earlier += sum;
        total += sum;
        completes = completes && place == WARP - 1;
        level += segments;
        segments = (segments + WARP - 1) / WARP;
    }
}

__host__ __device__ int64_t postings_in_row(const row_tiling &tiling) {
    return int64_t{2} * tiling.segments;
}

/* The sum of `own` over the earlier threads of a team, and over the row's earlier segments. */
__device__ float sum_before(float own, const row_tiling &tiling, int64_t row, int segment) {
    __shared__ float of_warps[TILE_THREADS_MAX / WARP];
    __shared__ float of_segments;
    int team = 1 << tiling.team_log2;
    int lanes = min(team, WARP);
    int lane = static_cast<int>(threadIdx.x) & (lanes - 1);
    for (int distance = 1; distance < lanes; distance *= 2) {
        float below = __shfl_up_sync(~0U, own, distance);
        own += lane >= distance ? below : 0;
    }
    float below = __shfl_up_sync(~0U, own, 1);
    float before = lane > 0 ? below : 0;
    if (team <= WARP) {
        return before;
    }
    int warp = static_cast<int>(threadIdx.x) / WARP;
    if (lane == WARP - 1) {
        of_warps[warp] = own;
    }
    __syncthreads();
    float of_earlier_warps = 0;
    for (int i = warp & -(team / WARP); i < warp; i++) {
        of_earlier_warps += of_warps[i];
    }
    if (tiling.segments == 1) {
        return of_earlier_warps + before;
    }
    if (warp == team / WARP - 1) {
        posting *postings =
            static_cast<posting *>(tiling.workspace) + row * postings_in_row(tiling);
        float earlier =
            sum_of_earlier(postings, segment, tiling.segments, of_earlier_warps + of_warps[warp]);
        if (lane == 0) {
            of_segments = earlier;
        }
    }
    __syncthreads();
    return of_segments + (of_earlier_warps + before);
}

template <class Element, bool Aligned>
__global__ void __launch_bounds__(TILE_THREADS_MAX)
    scan_rows(const __grid_constant__ row_tiling tiling) {
    using Piece = row_piece<Element, Aligned>;
    auto tile = row_tile<Element>::numbered(tiling, blockIdx.x);
    tile.load(tiling);
    int member = static_cast<int>(threadIdx.x) & ((1 << tiling.team_log2) - 1);
    /* Threads an odd number of vectors apart meet in no bank. */
    int vectors = Piece::share(tile.width, tiling.team_log2) | 1;
#pragma unroll 1
    for (int first = 0; first < tile.rows;
         first += static_cast<int>(blockDim.x) >> tiling.team_log2) {
        int row = first + tile.own_row(tiling);
        Element *at = tile.shared + row * tile.width;
        int count = row < tile.rows ? tile.width : 0;
        Piece piece = tiling.team_log2 == 0 ? Piece{at, count, 0, 1}
                                            : Piece::cut(at, count, member, vectors, 0, 1);
        float before = tiling.team_log2 == 0
                           ? 0
                           : sum_before(sum_over(piece, [](float x) { return x; }), tiling,
                                        tile.first_row, tile.segment);
        float own = 0;
        piece.each_pack([&](auto pack, int offset) {
#pragma unroll
            for (float &value : pack.of) {
                own += value;
                value = before + own;
            }
            pack.write(piece.at + offset);
        });
    }
    tile.store(tiling.output);
}

assay_status launch_scan(assay_call *call, const row_tiling *tiling) {
    return with_element_type(call, [&](auto element) {
        using Element = decltype(element);
        auto kernel = tiling->aligned ? scan_rows<Element, true> : scan_rows<Element, false>;
        cudaLaunchConfig_t config = configure_tiles(kernel, *tiling, call->stream);
        if (tiling->segments > 1) {
            launch_posting(config, tiling->rows * postings_in_row(*tiling), kernel, *tiling);
        } else {
            cudaLaunchKernelEx(&config, kernel, *tiling);
        }
        return launch_status(call);
    });
}

} // namespace

const row_kernels row_cumsum = {launch_scan, [](const assay_call *) { return 0; }};
