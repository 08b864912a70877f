/* The kernel for many long rows with weights, from sm_90 on. A block keeps to one segment, and
 * takes it from row after row through a ring of tiles. So it reads its weights once, and it
 * summarises later rows while the other blocks' summaries of an earlier one come in. */
#ifndef KERNELS_REFERENCE_NATIVE_TENSOR_STREAM_CUH
#define KERNELS_REFERENCE_NATIVE_TENSOR_STREAM_CUH

#include "kernels/reference/native/tensor/states.cuh"
#include "kernels/reference/native/tensor/vector_piece.cuh"

#if __CUDA_ARCH__ >= 900
/* One worker's share of a segment's weights, in registers. Rows whose alignment changes from one to
 * the next are taken an element at a time. */
template <class Operation, class Element, bool Aligned> class held_weights {
    static constexpr int count = Aligned ? vector_length<Element> : 1;
    static constexpr int steps = STREAM_WORKER_BYTES / sizeof(Element) / count;
    static constexpr int step = STREAM_WORKERS * count;
    static constexpr int per_word = sizeof(unsigned) / sizeof(Element);
    using Bits = element_bits<Element>;

  public:
    __device__ held_weights(const row_tiling &tiling, int64_t column, int width, int worker)
        : first(worker * count) {
#pragma unroll
        for (int which = 0; which < Operation::weights; which++) {
            const auto *from = static_cast<const Bits *>(which == 0 ? tiling.weight : tiling.bias);
            from += column + first;
#pragma unroll
            for (int j = 0; j < steps; j++) {
                if (first + j * step >= width) {
                    continue;
                }
                if constexpr (Aligned) {
                    uint4 bits = __ldg(reinterpret_cast<const uint4 *>(from + j * step));
                    memcpy(words[which] + 4 * j, &bits, sizeof bits);
                } else {
                    words[which][j / per_word] |= unsigned{__ldg(from + j * step)}
                                                  << j % per_word * 16;
                }
            }
        }
    }

    /* A tile has room for every step, so those past the segment's end need no test. */
    __device__ void rewrite(Element *tile, float2 numbers) const {
        using Pack = float_pack<Element, count>;
        constexpr int batch = Aligned ? 2 : 8;
#pragma unroll
        for (int done = 0; done < steps; done += batch) {
            Pack x[batch];
#pragma unroll
            for (int j = 0; j < batch; j++) {
                x[j] = Pack::read(tile + first + (done + j) * step);
            }
#pragma unroll
            for (int j = 0; j < batch; j++) {
#pragma unroll
                for (int i = 0; i < count; i++) {
                    int at = (done + j) * count + i;
                    x[j].of[i] =
                        Operation::apply(x[j].of[i], numbers, weight(0, at), weight(1, at));
                }
                x[j].write(tile + first + (done + j) * step);
            }
        }
    }

  private:
    __device__ float weight(int which, int at) const {
        unsigned word = words[which][at / per_word];
        /* Or the compiler would unpack them all before the first row, into twice the registers. */
        asm volatile("" : "+r"(word));
        return which < Operation::weights ? float_pack<Element, per_word>(word).of[at % per_word]
                                          : 0;
    }

    int first;
    unsigned words[2][STREAM_WORKER_BYTES / sizeof(unsigned)]{};
};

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

    __device__ void move() const {
#pragma unroll 1
        for (int turn = -STREAM_TILES; turn < turns; turn++) {
            if (turn >= 0) {
                await(slot_of(turn).rewritten, turn);
                tile(turn).template start_store<WARP>(tiling.output);
                await_bulk_stores();
                __syncwarp();
            }
            if (turn + STREAM_TILES < turns) {
                bulk_loader &loaded = slot_of(turn + STREAM_TILES).loaded;
                tile(turn + STREAM_TILES).template start_load<WARP>(tiling.input, loaded);
                loaded.arrive();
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
        using Piece = row_piece<Element, Aligned>;
        int width = tile(0).width;
        held_weights<Operation, Element, Aligned> weights(tiling, tile(0).column, width, worker);
        int share = (Piece::share(width, 0) + warps - 1) / warps;
#pragma unroll 1
        for (int turn = 0; turn < turns + lag; turn++) {
            if (turn < turns) {
                await(slot_of(turn).loaded, turn);
                row_state state = gather(Piece::cut(tile(turn).shared, width, worker / WARP, share,
                                                    worker % WARP, WARP));
                if (worker % WARP == 0) {
                    slot_of(turn).of_warps[worker / WARP] = state;
                }
                slot_of(turn).summarised.arrive();
            }
            if (turn >= lag) {
                slot &earlier = slot_of(turn - lag);
                await(earlier.finished, turn - lag);
                weights.rewrite(tile(turn - lag).shared, earlier.numbers);
                publish_to_engine();
                earlier.rewritten.arrive();
            }
        }
    }

  private:
    __device__ static row_state gather(const row_piece<Element, Aligned> &piece) {
        if constexpr (Aligned) {
            return Operation::gather(vector_piece<Element, STREAM_WORKER_BYTES / VECTOR_BYTES>(
                piece.count, piece.lane, WARP,
                [&](int offset) { return *reinterpret_cast<const uint4 *>(piece.at + offset); }));
        } else {
            return Operation::gather(piece);
        }
    }

    __device__ static void await(const phase_barrier &barrier, unsigned turn) {
        barrier.await(turn / STREAM_TILES);
        __syncwarp();
    }

    __device__ slot &slot_of(unsigned turn) const {
        return ring[turn % STREAM_TILES];
    }

    __device__ row_tile<Element> tile(unsigned turn) const {
        return {tiling, group + turn * groups, segment,
                static_cast<int>(turn % STREAM_TILES * STREAM_TILE_BYTES)};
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
