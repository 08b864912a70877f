/* The kernels for lines that are contiguous: one for a whole array, one for many rows. */
#ifndef KERNELS_REFERENCE_NATIVE_FOLD_ROWS_CUH
#define KERNELS_REFERENCE_NATIVE_FOLD_ROWS_CUH

#include "kernels/reference/native/fold/combine.cuh"

namespace fold {

/* An array for one block. Its time is mostly that of fetching its instructions, so it has few. */
template <class Op>
__global__ void __launch_bounds__(FOLD_WHOLE_THREADS, blocks_with_registers(64, FOLD_WHOLE_THREADS))
    lone_block_kernel(const Op op, const typename Op::Input *input, uint32_t length, void *output) {
    auto local = combine_block(op, scan_run(op, input, length, threadIdx.x, blockDim.x));
    if (threadIdx.x == 0) {
        op.store(output, 0, op.renumber(local, int64_t{0}, int64_t{1}));
    }
}

/* The same for an array that is whole packets, with half the instructions. */
template <class Op>
__global__ void __launch_bounds__(FOLD_WHOLE_THREADS, blocks_with_registers(64, FOLD_WHOLE_THREADS))
    lone_packets_kernel(const Op op, const uint4 *packets, uint32_t last, void *output) {
    uint4 words[FOLD_LOADS];
#pragma unroll
    for (int i = 0; i < FOLD_LOADS; i++) {
        words[i] = __ldg(packets + min(threadIdx.x + i * blockDim.x, last));
    }
    typename Op::Local local = op.start();
#pragma unroll
    for (int i = 0; i < FOLD_LOADS; i++) {
        uint32_t packet = threadIdx.x + i * blockDim.x;
        auto taken = op.take_packet(local, words[i], packet * per_packet<typename Op::Input>);
        local = packet <= last ? taken : local;
    }
    local = combine_block(op, local);
    if (threadIdx.x == 0) {
        op.store(output, 0, op.renumber(local, int64_t{0}, int64_t{1}));
    }
}

/* The grid sweeps the array together, and the last block to finish combines the blocks' results in
 * a fixed order. That saves a second launch, which is much of the time up to a few megabytes. */
template <class Op>
__global__ void __launch_bounds__(FOLD_WHOLE_THREADS, blocks_with_registers(64, FOLD_WHOLE_THREADS))
    whole_kernel(const Op op, const typename Op::Input *input, int64_t length,
                 typename Op::Total *partials, uint32_t *ticket, void *output) {
    __builtin_assume(blockDim.x >= FOLD_WARP);
    if (threadIdx.x == 0) {
        /* A miss on either would come after all the other work, with nothing to hide it. */
        prefetch(ticket);
        prefetch(partials + blockIdx.x);
    }
    typename Op::Total total = empty_total(op);
#pragma unroll 1
    for (int64_t first = 0; first < length; first += FOLD_RUN_MAX) {
        auto local = scan_run(op, input + first, min(length - first, int64_t{FOLD_RUN_MAX}),
                              threadIdx.x, blockDim.x, {blockIdx.x, gridDim.x});
        total = op.combine(total, op.renumber(local, first, int64_t{1}));
    }
    total = combine_group(op, total, blockDim.x);
    if (threadIdx.x == 0) {
        partials[blockIdx.x] = total;
    }
    if (!arrives_last(ticket, gridDim.x)) {
        return;
    }
    total = empty_total(op);
#pragma unroll 2
    for (uint32_t block = threadIdx.x; block < gridDim.x; block += blockDim.x) {
        total = op.combine(total, partials[block]);
    }
    total = combine_group(op, total, blockDim.x);
    if (threadIdx.x == 0) {
        op.store(output, 0, total);
    }
}

/* A group of threads, from one to the whole block, reduces each row's chunk. */
template <class Op>
__global__ void __launch_bounds__(FOLD_THREADS, blocks_with_registers(64))
    rows_kernel(const Op op, const typename Op::Input *input, void *destination,
                const __grid_constant__ fold_pass pass) {
    allow_next_pass();
    Slot slot(pass.tile, threadIdx.x);
    Chunk chunk(pass);
    int64_t line = int64_t{blockIdx.x} * pass.tile.width + slot.column;
    bool present = line < pass.lines.count;
    fold_place place = fold_locate(&pass.lines, present ? line : 0);
    auto local = scan_run(op, input + place.source + chunk.first, present ? chunk.length : 0,
                          slot.row, pass.tile.height);
    local = combine_group(op, local, pass.tile.height);
    if (present && slot.row == 0) {
        int64_t step = pass.along.step.index;
        emit(op, pass, destination, place.destination,
             op.renumber(local, place.index + chunk.first * step, step));
    }
}

} // namespace fold

#endif
