/* The kernel for lines that lie side by side. A block lays a tile over its columns and moves it
 * down them. Each thread holds several slots of the tile, and a slot stays in one column, so a
 * tall matrix of three columns is read as densely as a wide one. */
#ifndef KERNELS_NATIVE_FOLD_COLUMNS_CUH
#define KERNELS_NATIVE_FOLD_COLUMNS_CUH

#include "kernels/native/fold/combine.cuh"

namespace fold {

/* Hides where a value came from, or the compiler would work it out again before every load. */
__device__ inline int32_t pinned(int32_t value) {
    asm volatile("" : "+r"(value));
    return value;
}

/* One thread's slots: neighbours that one load fills if `packed`, else a block's width apart. */
template <class Op, bool packed> class ColumnSlots {
  public:
    using Input = typename Op::Input;
    using Local = typename Op::Local;
    static constexpr int count =
        per_packet<Input> < FOLD_SLOTS_MAX ? per_packet<Input> : int{FOLD_SLOTS_MAX};

    __device__ ColumnSlots(const Op &op, const fold_pass &pass, uint32_t columns)
        : op(op), pass(pass), columns(columns) {
#pragma unroll
        for (int i = 0; i < count; i++) {
            locals[i] = op.start();
            offsets[i] = packed && i > 0 ? 0 : pinned(offset_of(slot(i)));
        }
    }

    __device__ void scan(const Input *top, uint32_t rows) {
        uint32_t steps = rows / pass.tile.height;
        int64_t stride = pass.tile.height * pass.along.step.source;
        const Input *bottom = top + steps * stride;
#pragma unroll 1
        for (uint32_t step = 0; step < steps; step += FOLD_LOADS, top += FOLD_LOADS * stride) {
            Loaded loaded[FOLD_LOADS] = {};
#pragma unroll
            for (uint32_t i = 0; i < FOLD_LOADS; i++) {
                if (step + i < steps) {
                    loaded[i] = load(top + i * stride);
                }
            }
#pragma unroll
            for (int i = 0; i < FOLD_LOADS; i++) {
                if (step + i < steps) {
                    take(loaded[i], step + i);
                }
            }
        }
        if (rows > steps * pass.tile.height) {
            take_ragged(bottom, rows - steps * pass.tile.height, steps);
        }
    }

    __device__ void write(Local *results) const {
#pragma unroll
        for (int i = 0; i < count; i++) {
            Slot at = slot(i);
            if (at.row < pass.tile.height && at.column < pass.tile.width) {
                results[at.row * pass.tile.width + at.column] =
                    op.renumber(locals[i], at.row, pass.tile.height);
            }
        }
    }

  private:
    struct Elements {
        Input at[count];
    };
    struct Registers {
        Register<Input> at[count];
    };
    using Loaded = std::conditional_t<packed, Words<Input, count>, Registers>;

    __device__ Slot slot(int i) const {
        return Slot(pass.tile, packed ? threadIdx.x * count + i : threadIdx.x + i * FOLD_THREADS);
    }

    /* A slot outside the tensor reads the tile's corner, and its result is never used. */
    __device__ int32_t offset_of(Slot at) const {
        uint32_t offset = at.row * static_cast<uint32_t>(pass.along.step.source) +
                          at.column * static_cast<uint32_t>(pass.across.step.source);
        return at.row < pass.tile.height && at.column < columns ? static_cast<int32_t>(offset) : 0;
    }

    __device__ Loaded load(const Input *corner) const {
        if constexpr (packed) {
            return load_words<Input, count>(corner + offsets[0]);
        } else {
            Registers registers;
#pragma unroll
            for (int i = 0; i < count; i++) {
                registers.at[i] = load_register(corner + offsets[i]);
            }
            return registers;
        }
    }

    __device__ void take(const Loaded &loaded, uint32_t step) {
#pragma unroll
        for (int i = 0; i < count; i++) {
            if constexpr (packed) {
                locals[i] = op.take(locals[i], bits_as<Elements>(loaded).at[i], step);
            } else {
                locals[i] = op.take(locals[i], element_in<Input>(loaded.at[i]), step);
            }
        }
    }

    __device__ void take_ragged(const Input *corner, uint32_t rows, uint32_t step) {
        Elements elements;
#pragma unroll
        for (int i = 0; i < count; i++) {
            elements.at[i] = corner[slot(i).row < rows ? offset_of(slot(i)) : 0];
        }
#pragma unroll
        for (int i = 0; i < count; i++) {
            locals[i] = slot(i).row < rows ? op.take(locals[i], elements.at[i], step) : locals[i];
        }
    }

    const Op &op;
    const fold_pass &pass;
    uint32_t columns;
    Local locals[count];
    int32_t offsets[count];
};

template <class Op, bool packed>
__global__ void __launch_bounds__(FOLD_THREADS, !packed && sizeof(typename Op::Input) < 4 ? 3 : 4)
    columns_kernel(const Op op, const typename Op::Input *input, void *destination,
                   const __grid_constant__ fold_pass pass) {
    using Slots = ColumnSlots<Op, packed>;
    __shared__ typename Op::Local results[FOLD_THREADS * Slots::count];
    int64_t outer = fold_divide(blockIdx.x, &pass.tiles);
    int64_t first = (blockIdx.x - outer * pass.tiles.value) * pass.tile.width;
    uint32_t columns = min(int64_t{pass.tile.width}, pass.across.extent - first);
    Chunk chunk(pass);
    fold_place corner = fold_advance(fold_locate(&pass.lines, outer), &pass.across.step, first);
    corner = fold_advance(corner, &pass.along.step, chunk.first);

    Slots slots(op, pass, columns);
    slots.scan(input + corner.source, chunk.length);
    slots.write(results);
    combine_rows(op, results, pass.tile);
#pragma unroll 1
    for (uint32_t column = threadIdx.x; column < columns; column += FOLD_THREADS) {
        fold_place place = fold_advance(corner, &pass.across.step, column);
        emit(op, pass, destination, place.destination,
             op.renumber(results[column], place.index, pass.along.step.index));
    }
}

} // namespace fold

#endif
