/* The kernel for many long rows with weights, from sm_90 on. A block keeps to one segment, and
 * takes it from row after row through a ring of tiles. So it reads its weights once, and it
 * summarises later rows while the other blocks' summaries of an earlier one come in. */
#ifndef KERNELS_REFERENCE_NATIVE_TENSOR_STREAM_CUH
#define KERNELS_REFERENCE_NATIVE_TENSOR_STREAM_CUH

#include "kernels/reference/native/tensor/states.cuh"
#include "kernels/reference/native/tensor/worker_share.cuh"

#if __CUDA_ARCH__ >= 900
/* In each turn the workers summarise one row, and rewrite the row of `lag` turns before. The mover
 * and the messenger are a warp each, and do all the waiting for global memory. */
template <class Operation, class Element, bool Aligned> class row_stream {
    static constexpr int lag = 2;
    static constexpr int warps = STREAM_WORKERS / WARP;
    static_assert(STREAM_TILES > lag, "a tile is summarised before an earlier one is given back");

  public:
    /* What goes with one tile of the ring. Each row passes its barriers in this order. Every
     * thread arrives for itself, and no barrier is a named one, or racecheck would see races. */
    struct slot {
        bulk_loader loaded;
        phase_barrier summarised;
        phase_barrier finished;
        phase_barrier rewritten;
        row_state of_warps[warps];
        float2 numbers;
        row_tile<Element> tile;

        __device__ void prepare() {
            loaded.prepare(1 + WARP);
            summarised.prepare(STREAM_WORKERS);
            finished.prepare(WARP);
            rewritten.prepare(STREAM_WORKERS);
        }
    };

    __device__ row_stream(const row_tiling &tiling, slot *ring)
        : tiling(tiling), ring(ring), groups(gridDim.x / tiling.segments),
          group(blockIdx.x / tiling.segments), segment(blockIdx.x % tiling.segments),
          turns(static_cast<int>((tiling.rows - group + groups - 1) / groups)) {
    }

    /* It takes first all its rows that are aligned as the first is, then those like the second, and
     * so on, so that the workers seldom load their weights again. */
    __device__ void move() const {
        auto apart =
            static_cast<int>(groups * tiling.input.pitch % VECTOR_BYTES) | vector_length<Element>;
        int period = vector_length<Element> / (apart & -apart);
        int next = 0;
#pragma unroll 1
        for (int turn = -STREAM_TILES; turn < turns; turn++) {
            if (turn >= 0) {
                await(slot_of(turn).rewritten, turn);
                tile(turn).template start_store<WARP>(tiling.output);
                await_bulk_stores();
                __syncwarp();
            }
            if (turn + STREAM_TILES < turns) {
                slot &vacant = slot_of(turn + STREAM_TILES);
                if (threadIdx.x == 0) {
                    vacant.tile = {tiling, group + next * groups, segment,
                                   static_cast<int>(&vacant - ring) * STREAM_TILE_BYTES};
                }
                __syncwarp();
                tile(turn + STREAM_TILES).template start_load<WARP>(tiling.input, vacant.loaded);
                vacant.loaded.arrive();
                next = next + period < turns ? next + period : (next & (period - 1)) + 1;
            }
        }
    }

    __device__ void pass_messages() const {
        bool leads = threadIdx.x % WARP == 0;
#pragma unroll 1
        for (int turn = 0; turn < turns + lag; turn++) {
            if (turn >= lag) {
                row_state state = await_states<Operation>(tiling, tile(turn - lag).first_row);
                if (leads) {
                    slot_of(turn - lag).numbers = Operation::finish(state, tiling);
                }
                slot_of(turn - lag).finished.arrive();
            }
            if (turn < turns) {
                await(slot_of(turn).summarised, turn);
                row_state state = merge_listed<Operation>(slot_of(turn).of_warps, warps);
                if (leads) {
                    post_state(state, tiling, tile(turn).first_row, static_cast<int>(segment));
                }
            }
            __syncwarp();
        }
    }

    __device__ void work(int worker) const {
        using Share = worker_share<Element, Aligned>;
        held_weights<Operation, Element, Aligned> weights;
#pragma unroll 1
        for (int turn = 0; turn < turns + lag; turn++) {
            if (turn < turns) {
                await(slot_of(turn).loaded, turn);
                row_state state = Operation::gather(Share(tile(turn), worker).read());
                if (worker % WARP == 0) {
                    slot_of(turn).of_warps[worker / WARP] = state;
                }
                slot_of(turn).summarised.arrive();
            }
            if (turn >= lag) {
                slot &earlier = slot_of(turn - lag);
                Share share(tile(turn - lag), worker);
                weights.load_for(share, tiling, tile(turn - lag).column);
                await(earlier.finished, turn - lag);
                weights.rewrite(share, earlier.numbers);
                publish_to_engine();
                earlier.rewritten.arrive();
            }
        }
    }

  private:
    __device__ static void await(const phase_barrier &barrier, unsigned turn) {
        barrier.await(turn / STREAM_TILES);
        __syncwarp();
    }

    __device__ slot &slot_of(unsigned turn) const {
        return ring[turn % STREAM_TILES];
    }

    __device__ row_tile<Element> tile(unsigned turn) const {
        row_tile<Element> tile = slot_of(turn).tile;
        __builtin_assume(__isShared(tile.shared));
        return tile;
    }

    const row_tiling &tiling;
    slot *ring;
    unsigned groups; /* of blocks, each of which has a row at a time */
    unsigned group;
    unsigned segment;
    int turns;
};
#endif

template <class Operation, class Element, bool Aligned>
__global__ void __launch_bounds__(STREAM_THREADS, STREAM_BLOCKS_EACH)
    stream_rows([[maybe_unused]] const __grid_constant__ row_tiling tiling) {
#if __CUDA_ARCH__ >= 900
    using Stream = row_stream<Operation, Element, Aligned>;
    __shared__ typename Stream::slot ring[STREAM_TILES];
    if (threadIdx.x < STREAM_TILES) {
        ring[threadIdx.x].prepare();
    }
    __syncthreads();
    Stream stream(tiling, ring);
    if (threadIdx.x < WARP) {
        stream.move();
    } else if (threadIdx.x < 2 * WARP) {
        stream.pass_messages();
    } else {
        stream.work(static_cast<int>(threadIdx.x) - 2 * WARP);
    }
#endif
}

template <class Operation, class Element, bool Aligned>
void launch_stream(const row_tiling &tiling, void *stream) {
    auto kernel = stream_rows<Operation, Element, Aligned>;
    launch_posting(configure_tiles(kernel, tiling, stream), tiling.rows * tiling.segments, kernel,
                   tiling);
}

#endif
