/* The kernel for short lines. A dense tensor is [slabs][length][inner]: a block copies as many
 * slabs as fit to shared memory with the copy engine or with wide loads, whatever their size and
 * alignment, and then reduces each line from there. */
#ifndef KERNELS_REFERENCE_NATIVE_FOLD_SLABS_CUH
#define KERNELS_REFERENCE_NATIVE_FOLD_SLABS_CUH

#include "kernels/reference/native/copy_engine.cuh"
#include "kernels/reference/native/fold/combine.cuh"

namespace fold {

/* A copy of a run in shared memory, with the run's own alignment. When padded, it skips one unit
 * after every 128 bytes, so that lines whose length is a power of two start in different banks. */
template <class Element> class SharedSlabs {
  public:
    using Unit = std::conditional_t<(sizeof(Element) > sizeof(uint32_t)), Element, uint32_t>;
    static constexpr uint32_t bank_bits = 7;
    static constexpr uint32_t bytes = FOLD_SLAB_BYTES + FOLD_PACKET_BYTES;
    static constexpr uint32_t units = bytes / sizeof(Unit) + (bytes >> bank_bits) + 1;

    __device__ SharedSlabs(Unit *memory, const Element *data, bool padded)
        : memory(reinterpret_cast<char *>(memory)),
          lead(reinterpret_cast<uintptr_t>(data) % FOLD_PACKET_BYTES),
          padding(padded ? sizeof(Unit) : 0) {
    }

    __device__ uint32_t byte_of(uint32_t position) const {
        return lead + position * uint32_t{sizeof(Element)};
    }

    __device__ Element *at_byte(uint32_t byte) const {
        uint32_t skewed = skews ? byte + (byte >> bank_bits) * padding : byte;
        return reinterpret_cast<Element *>(memory + skewed);
    }

    __device__ void put(uint32_t byte, uint4 words) const {
        if (padding == 0) {
            *reinterpret_cast<uint4 *>(memory + byte) = words;
            return;
        }
        auto packet = bits_as<Packet<Unit>>(words);
        auto *to = reinterpret_cast<Unit *>(at_byte(byte));
#pragma unroll
        for (int i = 0; i < per_packet<Unit>; i++) {
            to[i] = packet.at[i];
        }
    }

    __device__ bool is_padded() const {
        return padding != 0;
    }

    __device__ void fill(const Element *data, uint32_t length) const {
#if __CUDA_ARCH__ >= 900
        if (!is_padded()) {
            __shared__ bulk_loader loader;
            Run<Element> run(data, length);
            if (threadIdx.x == FOLD_THREADS - 1) {
                loader.prepare();
                loader.start(memory + byte_of(run.head), data + run.head,
                             run.packets * FOLD_PACKET_BYTES);
            } else if (threadIdx.x < run.loose) {
                uint32_t position = run.loose_position(threadIdx.x);
                *at_byte(byte_of(position)) = data[position];
            }
            __syncthreads();
            loader.await(0);
            return;
        }
#endif
        visit_run<FOLD_SLAB_LOADS>(
            data, length, threadIdx.x, FOLD_THREADS,
            [&](uint4 words, uint32_t position) { put(byte_of(position), words); },
            [&](Element element, uint32_t position) { *at_byte(byte_of(position)) = element; });
        __syncthreads();
    }

    /* Calls use(*this). Narrow elements are too many to pay for a skew that is not there. */
    template <class Use> __device__ __forceinline__ void read(Use use) const {
        if (sizeof(Element) < sizeof(Unit) && padding == 0) {
            SharedSlabs plain = *this;
            plain.skews = false;
            use(plain);
        } else {
            use(*this);
        }
    }

  private:
    bool skews = true;
    char *memory;
    uint32_t lead;
    uint32_t padding;
};

template <int unrolled, class Op>
__device__ typename Op::Local
scan_staged(const Op &op, const SharedSlabs<typename Op::Input> &slabs, uint32_t start,
            uint32_t stride, uint32_t lane, uint32_t lanes, uint32_t length) {
    uint32_t byte = slabs.byte_of(start + lane * stride);
    typename Op::Local local = op.start();
    slabs.read([&](const auto &from) {
#pragma unroll unrolled
        for (uint32_t at = lane; at < length; at += lanes) {
            local = op.take(local, *from.at_byte(byte), at);
            byte += lanes * stride * uint32_t{sizeof(typename Op::Input)};
        }
    });
    return local;
}

__device__ inline uint32_t line_start(uint32_t line, uint32_t length, fold_small_divisor inner) {
    return line + fold_small_divide(line, inner) * (length - 1) * inner.value;
}

/* The shortest lines leave so few instructions for each result that they get their own loop: a
 * thread for each line, and results that are final and evenly spaced. */
template <class Op>
__device__ void reduce_short_lines(const Op &op, const SharedSlabs<typename Op::Input> &slabs,
                                   const fold_pass &pass, void *output, int64_t first,
                                   uint32_t lines, fold_small_divisor inner) {
    uint32_t length = pass.along.extent;
    int64_t step = pass.lines.axes[0].step.destination;
    int64_t offset = (first + threadIdx.x) * step;
    __builtin_assume(length > 0);
#pragma unroll 1
    for (uint32_t line = threadIdx.x; line < lines; line += FOLD_THREADS) {
        auto local =
            scan_staged<2>(op, slabs, line_start(line, length, inner), inner.value, 0, 1, length);
        op.store(output, offset, op.renumber(local, int64_t{0}, int64_t{1}));
        offset += FOLD_THREADS * step;
    }
}

template <class Op>
__device__ void reduce_staged(const Op &op, const SharedSlabs<typename Op::Input> &slabs,
                              const fold_pass &pass, void *destination, int64_t first,
                              uint32_t lines) {
    Slot slot(pass.tile, threadIdx.x);
    uint32_t length = pass.along.extent;
    uint32_t inner = pass.inner.value;
    uint32_t at_once = fold_small_divide(FOLD_THREADS, pass.tile.fastest);
#pragma unroll 1
    for (uint32_t done = 0; done < lines; done += at_once) {
        uint32_t line = min(done + slot.column, lines - 1);
        uint32_t start = line_start(line, length, pass.inner);
        auto local =
            scan_staged<FOLD_LOADS>(op, slabs, start, inner, slot.row, pass.tile.height, length);
        local = combine_group(op, local, pass.tile.height);
        if (done + slot.column < lines && slot.row == 0) {
            fold_place place = fold_locate(&pass.lines, first + line);
            emit(op, pass, destination, place.destination,
                 op.renumber(local, place.index, pass.along.step.index));
        }
    }
}

template <class Op>
__global__ void __launch_bounds__(FOLD_THREADS, blocks_with_registers(48))
    slabs_kernel(const Op op, const typename Op::Input *input, void *destination,
                 const __grid_constant__ fold_pass pass) {
    using Shared = SharedSlabs<typename Op::Input>;
    __shared__ __align__(FOLD_PACKET_BYTES) typename Shared::Unit memory[Shared::units];
    allow_next_pass();
    int64_t first = int64_t{blockIdx.x} * pass.tile.width;
    uint32_t lines = min(int64_t{pass.tile.width}, pass.lines.count - first);
    input += first * pass.along.extent;
    Shared slabs(memory, input, pass.padded);
    slabs.fill(input, lines * static_cast<uint32_t>(pass.along.extent));
    if (!pass.final || pass.tile.height > 1 || pass.lines.last > 0) {
        reduce_staged(op, slabs, pass, destination, first, lines);
    } else if (pass.inner.value > 1) {
        reduce_short_lines(op, slabs, pass, destination, first, lines, pass.inner);
    } else {
        /* As a constant, the division by 1 costs nothing. */
        reduce_short_lines(op, slabs, pass, destination, first, lines, {1, 1U << 31});
    }
}

} // namespace fold

#endif
