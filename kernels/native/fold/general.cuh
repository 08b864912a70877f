/* The kernel for any layout, which locates every element on its own. It also reduces the partial
 * results of an earlier pass. */
#ifndef KERNELS_NATIVE_FOLD_GENERAL_CUH
#define KERNELS_NATIVE_FOLD_GENERAL_CUH

#include "kernels/native/fold/combine.cuh"

namespace fold {

template <class Op>
__device__ typename Op::Total read_total(const Op &op, const void *source, bool of_partials,
                                         fold_place place) {
    if (of_partials) {
        return static_cast<const typename Op::Total *>(source)[place.source];
    }
    auto input = static_cast<const typename Op::Input *>(source)[place.source];
    return op.renumber(op.take(op.start(), input, 0), place.index, int64_t{0});
}

template <class Op>
__device__ typename Op::Total scan_anywhere(const Op &op, const void *source, bool of_partials,
                                            const fold_pass &pass, fold_place line, uint32_t lane) {
    Chunk chunk(pass);
    int64_t end = chunk.first + chunk.length;
    int64_t lanes = pass.tile.height;
    typename Op::Total total = empty_total(op);
#pragma unroll 1
    for (int64_t first = chunk.first + lane; first < end; first += FOLD_LOADS * lanes) {
        fold_place places[FOLD_LOADS];
        typename Op::Total loaded[FOLD_LOADS];
#pragma unroll
        for (int i = 0; i < FOLD_LOADS; i++) {
            places[i] = fold_locate(&pass.line, min(first + i * lanes, end - 1));
        }
#pragma unroll
        for (int i = 0; i < FOLD_LOADS; i++) {
            loaded[i] = read_total(op, source, of_partials, fold_advance(line, &places[i], 1));
        }
#pragma unroll
        for (int i = 0; i < FOLD_LOADS; i++) {
            total = first + i * lanes < end ? op.combine(total, loaded[i]) : total;
        }
    }
    return total;
}

template <class Op>
__global__ void __launch_bounds__(FOLD_THREADS, blocks_with_registers(80))
    general_kernel(const Op op, const void *source, bool of_partials, void *destination,
                   const __grid_constant__ fold_pass pass) {
    __shared__ typename Op::Total results[FOLD_THREADS];
    Slot slot(pass.tile, threadIdx.x);
    int64_t line = int64_t{blockIdx.x} * pass.tile.width + slot.column;
    fold_place place = fold_locate(&pass.lines, min(line, pass.lines.count - 1));
    results[slot.row * pass.tile.width + slot.column] =
        scan_anywhere(op, source, of_partials, pass, place, slot.row);
    combine_rows(op, results, pass.tile);
    if (line < pass.lines.count && slot.row == 0) {
        emit(op, pass, destination, place.destination, results[slot.column]);
    }
}

} // namespace fold

#endif
