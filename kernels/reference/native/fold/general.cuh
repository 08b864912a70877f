/* The kernel for any layout, which works out a place for each few elements. It also reduces the
 * partial results of an earlier pass. */
#ifndef KERNELS_REFERENCE_NATIVE_FOLD_GENERAL_CUH
#define KERNELS_REFERENCE_NATIVE_FOLD_GENERAL_CUH

#include "kernels/reference/native/fold/combine.cuh"

namespace fold {

template <bool of_partials, class Op>
__device__ typename Op::Total read_total(const Op &op, const void *source, fold_place place) {
    if constexpr (of_partials) {
        return static_cast<const typename Op::Total *>(source)[place.source];
    } else {
        auto input = static_cast<const typename Op::Input *>(source)[place.source];
        return op.renumber(op.take(op.start(), input, 0), place.index, int64_t{0});
    }
}

template <bool of_partials, class Op>
__device__ typename Op::Total scan_anywhere(const Op &op, const void *source, const fold_pass &pass,
                                            fold_place line, uint32_t lane) {
    Chunk chunk(pass);
    int64_t end = chunk.first + chunk.length;
    typename Op::Total total = empty_total(op);
#pragma unroll 1
    for (int64_t point = chunk.first + lane; point < end; point += pass.tile.height) {
        fold_place within = fold_locate(&pass.line, point);
        fold_place first = fold_advance(line, &within, 1);
        typename Op::Total loaded[FOLD_GENERAL_LOADS];
        if constexpr (of_partials) {
            await_earlier_pass();
        }
#pragma unroll
        for (int i = 0; i < FOLD_GENERAL_LOADS; i++) {
            bool present = point + i * pass.along.extent < pass.line.count;
            loaded[i] = read_total<of_partials>(
                op, source, fold_advance(first, &pass.along.step, present ? i : 0));
        }
#pragma unroll
        for (int i = 0; i < FOLD_GENERAL_LOADS; i++) {
            bool present = point + i * pass.along.extent < pass.line.count;
            total = present ? op.combine(total, loaded[i]) : total;
        }
    }
    return total;
}

template <class Op, bool of_partials>
__global__ void __launch_bounds__(FOLD_THREADS,
                                  blocks_with_registers(sizeof(typename Op::Total) > 8 ? 80 : 64))
    general_kernel(const Op op, const void *source, void *destination,
                   const __grid_constant__ fold_pass pass) {
    __shared__ typename Op::Total results[FOLD_THREADS];
    allow_next_pass();
    Slot slot(pass.tile, threadIdx.x);
    int64_t line = int64_t{blockIdx.x} * pass.tile.width + slot.column;
    fold_place place = fold_locate(&pass.lines, min(line, pass.lines.count - 1));
    results[slot.row * pass.tile.width + slot.column] =
        scan_anywhere<of_partials>(op, source, pass, place, slot.row);
    combine_rows(op, results, pass.tile);
    if (line < pass.lines.count && slot.row == 0) {
        emit(op, pass, destination, place.destination, results[slot.column]);
    }
}

} // namespace fold

#endif
