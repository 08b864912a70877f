/* The kernel for short lines. A dense tensor is [slabs][length][inner]: a block copies as many
 * slabs as fit to shared memory with wide loads, whatever their size and alignment, and then
 * reduces each line from there. */
#ifndef KERNELS_NATIVE_FOLD_SLABS_CUH
#define KERNELS_NATIVE_FOLD_SLABS_CUH

#include "kernels/native/fold/combine.cuh"

namespace fold {

/* A copy of a run in shared memory, with the run's own alignment. When padded, it skips one unit
 * after every 128 bytes, so that lines whose length is a power of two start in different banks. */
template <class Element> class Stage {
  public:
    using Unit = std::conditional_t<(sizeof(Element) > sizeof(uint32_t)), Element, uint32_t>;
    static constexpr uint32_t bank_bits = 7;
    static constexpr uint32_t bytes = FOLD_TILE_BYTES + FOLD_PACKET_BYTES;
    static constexpr uint32_t units = bytes / sizeof(Unit) + (bytes >> bank_bits) + 1;

    __device__ Stage(Unit *memory, const Element *data, bool padded)
        : memory(reinterpret_cast<char *>(memory)),
          lead(reinterpret_cast<uintptr_t>(data) % FOLD_PACKET_BYTES),
          padding(padded ? sizeof(Unit) : 0) {
    }

    __device__ uint32_t byte_of(uint32_t position) const {
        return lead + position * uint32_t{sizeof(Element)};
    }

    __device__ Element *at_byte(uint32_t byte) const {
        return reinterpret_cast<Element *>(memory + byte + (byte >> bank_bits) * padding);
    }

    __device__ void fill(const Element *data, uint32_t length) const {
        visit_run(
            data, length, threadIdx.x, FOLD_THREADS,
            [&](uint4 words, uint32_t position) {
                auto packet = bits_as<Packet<Unit>>(words);
                auto *to = reinterpret_cast<Unit *>(at_byte(byte_of(position)));
#pragma unroll
                for (int i = 0; i < per_packet<Unit>; i++) {
                    to[i] = packet.at[i];
                }
            },
            [&](Element element, uint32_t position) { *at_byte(byte_of(position)) = element; });
        __syncthreads();
    }

  private:
    char *memory;
    uint32_t lead;
    uint32_t padding;
};

template <class Op>
__device__ typename Op::Local scan_staged(const Op &op, const Stage<typename Op::Input> &stage,
                                          const fold_pass &pass, uint32_t line, uint32_t lane) {
    uint32_t length = pass.along.extent;
    uint32_t inner = pass.inner.value;
    uint32_t slab = fold_small_divide(line, pass.inner);
    uint32_t byte = stage.byte_of(line + (slab * (length - 1) + lane) * inner);
    uint32_t stride = pass.tile.height * inner * sizeof(typename Op::Input);
    typename Op::Local local = op.start();
#pragma unroll 1
    for (uint32_t at = lane; at < length; at += pass.tile.height, byte += stride) {
        local = op.take(local, *stage.at_byte(byte), at);
    }
    return local;
}

template <class Op>
__global__ void __launch_bounds__(FOLD_THREADS)
    slabs_kernel(const Op op, const typename Op::Input *input, void *destination,
                 const __grid_constant__ fold_pass pass) {
    using Staged = Stage<typename Op::Input>;
    __shared__ typename Staged::Unit memory[Staged::units];
    int64_t first = int64_t{blockIdx.x} * pass.tile.width;
    uint32_t lines = min(int64_t{pass.tile.width}, pass.lines.count - first);
    input += first * pass.along.extent;
    Staged stage(memory, input, pass.padded);
    stage.fill(input, lines * static_cast<uint32_t>(pass.along.extent));

    Slot slot(pass.tile, threadIdx.x);
    uint32_t at_once = fold_small_divide(FOLD_THREADS, pass.tile.fastest);
#pragma unroll 1
    for (uint32_t done = 0; done < lines; done += at_once) {
        uint32_t line = done + slot.column;
        auto local = scan_staged(op, stage, pass, min(line, lines - 1), slot.row);
        local = combine_lanes(op, local, pass.tile.height);
        if (line < lines && slot.row == 0) {
            fold_place place = fold_locate(&pass.lines, first + line);
            emit(op, pass, destination, place.destination,
                 op.renumber(local, place.index, pass.along.step.index));
        }
    }
}

} // namespace fold

#endif
