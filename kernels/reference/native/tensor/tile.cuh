/* A block's tile: where it lies, and its moves between global and shared memory. */
#ifndef KERNELS_REFERENCE_NATIVE_TENSOR_TILE_CUH
#define KERNELS_REFERENCE_NATIVE_TENSOR_TILE_CUH

#include "kernels/reference/native/tensor/prefetch.cuh"
#include "kernels/reference/native/tensor/tiling.h"

template <class Element> constexpr int vector_length = VECTOR_BYTES / sizeof(Element);

/* How many elements lie between the last vector boundary and `at`. */
template <class Element> __device__ int vector_phase(const Element *at) {
    return static_cast<int>(reinterpret_cast<uintptr_t>(at) % VECTOR_BYTES / sizeof(Element));
}

template <class Element> struct row_tile {
    static constexpr int vector = vector_length<Element>;

    int64_t first_row;
    int64_t column;
    int segment;
    int rows;
    int width;
    Element *shared; /* packed rows, with the alignment that they have in the input */

    __device__ row_tile(const row_tiling &tiling, unsigned band, unsigned part) {
        extern __shared__ __align__(128) unsigned char tile_bytes[];
        segment = static_cast<int>(part);
        first_row = int64_t{band} * tiling.tile_rows;
        column = int64_t{segment} * tiling.width;
        rows = static_cast<int>(min(int64_t{tiling.tile_rows}, tiling.rows - first_row));
        width = static_cast<int>(min(int64_t{tiling.width}, tiling.length - column));
        shared = reinterpret_cast<Element *>(tile_bytes);
        shared += is_one_run(tiling.input) ? vector_phase(origin(tiling.input)) : 0;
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
            load_run(origin(from));
        } else {
            move_scattered(from, [](auto &here, const auto &there) { here = there; });
            __syncthreads();
        }
    }

    __device__ void store(const row_matrix &to) const {
#if __CUDA_ARCH__ >= 900
        asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
#endif
        __syncthreads();
        if (is_one_run(to) && vector_phase(origin(to)) == vector_phase(shared)) {
            store_run(origin(to));
        } else {
            move_scattered(to, [](const auto &here, auto &there) { there = here; });
        }
    }

  private:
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

    /* A run is whole vectors between two ragged ends. This moves the ends, and gives the rest. */
    template <class Move> __device__ int2 move_ends(Move move) const {
        int count = rows * width;
        int head = min(count, -vector_phase(shared) & (vector - 1));
        int body = (count - head) / vector * vector;
        int mine = static_cast<int>(threadIdx.x);
        if (mine < count - body) {
            move(mine < head ? mine : mine + body);
        }
        return {head, body};
    }

#if __CUDA_ARCH__ >= 900
    /* The copy engine moves the vectors, which costs no instructions and no registers. */
    __device__ void load_run(const Element *from) const {
        __shared__ uint64_t arrival;
        auto barrier = static_cast<unsigned>(__cvta_generic_to_shared(&arrival));
        int head = min(rows * width, -vector_phase(shared) & (vector - 1));
        unsigned bytes = (rows * width - head) / vector * VECTOR_BYTES;
        if (threadIdx.x == blockDim.x - 1) {
            asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;\n"
                         "fence.proxy.async.shared::cta;\n"
                         "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier),
                         "r"(bytes)
                         : "memory");
            if (bytes > 0) {
                asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes "
                             "[%0], [%1], %2, [%3];" ::"r"(
                                 static_cast<unsigned>(__cvta_generic_to_shared(shared + head))),
                             "l"(from + head), "r"(bytes), "r"(barrier)
                             : "memory");
            }
        }
        move_ends([&](int i) { shared[i] = from[i]; });
        __syncthreads();
        for (unsigned arrived = 0; arrived == 0;) {
            asm volatile("{.reg .pred done;\n"
                         "mbarrier.try_wait.parity.shared::cta.b64 done, [%1], 0;\n"
                         "selp.u32 %0, 1, 0, done;}"
                         : "=r"(arrived)
                         : "r"(barrier)
                         : "memory");
        }
    }

    __device__ void store_run(Element *to) const {
        int2 body = move_ends([&](int i) { to[i] = shared[i]; });
        if (threadIdx.x == blockDim.x - 1 && body.y > 0) {
            asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;\n"
                         "cp.async.bulk.commit_group;\n"
                         "cp.async.bulk.wait_group.read 0;" ::"l"(to + body.x),
                         "r"(static_cast<unsigned>(__cvta_generic_to_shared(shared + body.x))),
                         "r"(static_cast<unsigned>(body.y * sizeof(Element)))
                         : "memory");
        }
    }
#else
    __device__ static void copy_run(Element *to, const Element *from, int2 body) {
#pragma unroll 8
        for (int i = static_cast<int>(threadIdx.x); i < body.y / vector;
             i += static_cast<int>(blockDim.x)) {
            reinterpret_cast<uint4 *>(to + body.x)[i] =
                reinterpret_cast<const uint4 *>(from + body.x)[i];
        }
    }

    __device__ void load_run(const Element *from) const {
        copy_run(shared, from, move_ends([&](int i) { shared[i] = from[i]; }));
        __syncthreads();
    }

    __device__ void store_run(Element *to) const {
        copy_run(to, shared, move_ends([&](int i) { to[i] = shared[i]; }));
    }
#endif
};

#endif
