/* A block's tile: where it lies, and its moves between global and shared memory. */
#ifndef KERNELS_REFERENCE_NATIVE_TENSOR_TILE_CUH
#define KERNELS_REFERENCE_NATIVE_TENSOR_TILE_CUH

#include "kernels/reference/native/copy_engine.cuh"
#include "kernels/reference/native/tensor/prefetch.cuh"
#include "kernels/reference/native/tensor/tiling.h"

template <class Element> constexpr int vector_length = VECTOR_BYTES / sizeof(Element);

/* How many elements lie between the last vector boundary and `at`. */
template <class Element> __device__ int vector_phase(const Element *at) {
    return static_cast<int>(reinterpret_cast<uintptr_t>(at) % VECTOR_BYTES / sizeof(Element));
}

template <class Element> struct row_tile {
    static constexpr int vector = vector_length<Element>;
    static constexpr int line = CACHE_LINE_BYTES / sizeof(Element);

    int64_t first_row;
    int64_t column;
    int segment;
    int rows;
    int width;
    Element *shared; /* packed rows, with the alignment that they have in the input */

    row_tile() = default;

    __device__ row_tile(const row_tiling &tiling, unsigned band, unsigned part,
                        int first_byte = 0) {
        extern __shared__ __align__(128) unsigned char tile_bytes[];
        segment = static_cast<int>(part);
        first_row = int64_t{band} * tiling.tile_rows;
        column = int64_t{segment} * tiling.width;
        rows = static_cast<int>(min(int64_t{tiling.tile_rows}, tiling.rows - first_row));
        width = static_cast<int>(min(int64_t{tiling.width}, tiling.length - column));
        shared = reinterpret_cast<Element *>(tile_bytes + first_byte);
        shared += is_one_run(tiling.input) ? line_phase(origin(tiling.input)) : 0;
    }

    /* Tiles in the order of memory. */
    __device__ static row_tile numbered(const row_tiling &tiling, unsigned number) {
        unsigned band = tiling.segments == 1 ? number : number / tiling.segments;
        return {tiling, band, number - band * tiling.segments};
    }

    /* This thread's row, among those that the block takes at a time. */
    __device__ static int own_row(const row_tiling &tiling) {
        unsigned teams = blockDim.x >> tiling.team_log2;
        return static_cast<int>((threadIdx.x >> tiling.team_log2) * tiling.team_step & (teams - 1));
    }

    __device__ void load(const row_tiling &tiling) const {
        const row_matrix &from = tiling.input;
        if (threadIdx.x == 0 && tiling.lookahead > 0) {
            prefetch_run(static_cast<const Element *>(from.data), tiling.rows * tiling.length,
                         first_row * tiling.length + column + tiling.lookahead, rows * width);
        }
        if (is_one_run(from)) {
            load_run(from);
        } else {
            move_scattered(from, [](auto &here, const auto &there) { here = there; });
            __syncthreads();
        }
    }

    __device__ void store(const row_matrix &to) const {
#if __CUDA_ARCH__ >= 900
        publish_to_engine();
#endif
        __syncthreads();
        if (is_one_run(to) && vector_phase(origin(to)) == vector_phase(shared)) {
            store_run(to);
        } else {
            move_scattered(to, [](const auto &here, auto &there) { there = here; });
        }
    }

#if __CUDA_ARCH__ >= 900
    /* For a tile that is one run. The first `Threads` threads move its ends, and the last of those
     * starts the copy engine. */
    template <int Threads>
    __device__ void start_load(const row_matrix &from, bulk_loader &loader) const {
        const Element *first = origin(from);
        if (threadIdx.x == Threads - 1) {
            int2 body = run_body();
            loader.start(shared + body.x, first + body.x, body.y * sizeof(Element));
        }
        move_ends<Threads>(shared, first);
    }

    template <int Threads> __device__ void start_store(const row_matrix &to) const {
        Element *first = origin(to);
        if (threadIdx.x == Threads - 1) {
            int2 body = run_body();
            start_bulk_store(first + body.x, shared + body.x, body.y * sizeof(Element));
        }
        move_ends<Threads>(first, shared);
    }
#endif

  private:
    __device__ static int line_phase(const Element *at) {
        return static_cast<int>(reinterpret_cast<uintptr_t>(at) / sizeof(Element) % line);
    }

    __device__ Element *origin(const row_matrix &matrix) const {
        return static_cast<Element *>(matrix.data) + first_row * matrix.pitch +
               column * matrix.step;
    }

    __device__ bool is_one_run(const row_matrix &matrix) const {
        return matrix.step == 1 && (rows == 1 || matrix.pitch == width);
    }

    template <class Unit, class Move>
    __device__ void move_units(Unit *global, int64_t pitch, int64_t step, unsigned across,
                               Move move) const {
#pragma unroll 4
        for (unsigned i = threadIdx.x; i < rows * across; i += blockDim.x) {
            move(reinterpret_cast<Unit *>(shared)[i],
                 global[i / across * pitch + i % across * step]);
        }
    }

    template <class Move>
    __device__ void move_scattered(const row_matrix &matrix, Move move) const {
        Element *global = origin(matrix);
        if (matrix.step == 1 &&
            (vector_phase(global) | vector_phase(shared) | matrix.pitch | width) % vector == 0) {
            move_units(reinterpret_cast<uint4 *>(global), matrix.pitch / vector, 1, width / vector,
                       move);
        } else {
            move_units(global, matrix.pitch, matrix.step, width, move);
        }
    }

    /* A run is whole cache lines between two ragged ends: the copy engine is up to a tenth slower
     * if it starts within one. This gives their start and their length. */
    __device__ int2 run_body() const {
        int head = min(rows * width, -line_phase(shared) & (line - 1));
        return {head, (rows * width - head) & -line};
    }

    /* For at least the first `Threads` of the block. */
    template <int Threads> __device__ void move_ends(Element *to, const Element *from) const {
        constexpr int rounds = (2 * line + Threads - 1) / Threads;
        int2 body = run_body();
        int places[rounds];
        Element held[rounds];
#pragma unroll
        for (int round = 0; round < rounds; round++) {
            int mine = static_cast<int>(threadIdx.x) + round * Threads;
            places[round] = mine < body.x ? mine : mine + body.y;
            held[round] = places[round] < rows * width ? from[places[round]] : Element{};
        }
#pragma unroll
        for (int round = 0; round < rounds; round++) {
            if (places[round] < rows * width) {
                to[places[round]] = held[round];
            }
        }
    }

#if __CUDA_ARCH__ >= 900
    __device__ void load_run(const row_matrix &from) const {
        __shared__ bulk_loader loader;
        if (threadIdx.x == TILE_THREADS_MIN - 1) {
            loader.prepare();
        }
        start_load<TILE_THREADS_MIN>(from, loader);
        __syncthreads();
        loader.await(0);
    }

    __device__ void store_run(const row_matrix &to) const {
        start_store<TILE_THREADS_MIN>(to);
        if (threadIdx.x == TILE_THREADS_MIN - 1) {
            await_bulk_stores();
        }
    }
#else
    __device__ void copy_run(Element *to, const Element *from) const {
        move_ends<TILE_THREADS_MIN>(to, from);
        int2 body = run_body();
#pragma unroll 8
        for (int i = static_cast<int>(threadIdx.x); i < body.y / vector;
             i += static_cast<int>(blockDim.x)) {
            reinterpret_cast<uint4 *>(to + body.x)[i] =
                reinterpret_cast<const uint4 *>(from + body.x)[i];
        }
    }

    __device__ void load_run(const row_matrix &from) const {
        copy_run(shared, origin(from));
        __syncthreads();
    }

    __device__ void store_run(const row_matrix &to) const {
        copy_run(origin(to), shared);
    }
#endif
};

#endif
