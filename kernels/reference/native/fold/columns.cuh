/* The kernel for lines that lie side by side. A block lays a tile over its columns and moves it
 * down them. Each thread holds several slots of the tile, and a slot stays in one column, so a
 * tall matrix of three columns is read as densely as a wide one. */
#ifndef KERNELS_REFERENCE_NATIVE_FOLD_COLUMNS_CUH
#define KERNELS_REFERENCE_NATIVE_FOLD_COLUMNS_CUH

#include "kernels/reference/native/fold/column_readers.cuh"

namespace fold {

/* One thread's running results. Their positions count moves of the tile. */
template <class Op, class Reader> class ColumnSlots {
  public:
    using Input = typename Op::Input;
    using Local = typename Op::Local;

    __device__ ColumnSlots(const Op &op, const fold_pass &pass, const Reader &reader)
        : op(op), pass(pass), reader(reader) {
#pragma unroll
        for (Local &local : locals) {
            local = op.start();
        }
    }

    /* `head` and `tail` ask that the first and the last row be read with every element checked. */
    __device__ void scan(const Input *corner, uint32_t rows, bool head, bool tail) {
        uint32_t height = pass.tile.height;
        uint32_t moves = fold_divide(rows - tail, &pass.tile_height);
        int64_t stride = height * pass.along.step.source;
        if (head && moves > 0) {
            take_ragged(corner, height, 0);
        }
#pragma unroll 1
        for (uint32_t move = head; move < moves; move += FOLD_LOADS) {
            take_tiles(corner + move * stride, stride, move, moves - move);
        }
        if (rows > moves * height) {
            take_ragged(corner + moves * stride, rows - moves * height, moves);
        }
    }

    __device__ void write(Local *cells) const {
#pragma unroll
        for (int i = 0; i < Reader::count; i++) {
            if (reader.has_cell(i)) {
                cells[reader.cell(i)] = op.renumber(locals[i], reader.row(i), pass.tile.height);
            }
        }
    }

  private:
    __device__ void take_tiles(const Input *corner, int64_t stride, uint32_t move, uint32_t left) {
        typename Reader::Loaded loaded[FOLD_LOADS] = {};
#pragma unroll
        for (int tile = 0; tile < FOLD_LOADS; tile++) {
            if (tile == 0 || tile < left) {
                loaded[tile] = reader.load(corner + tile * stride);
            }
        }
#pragma unroll
        for (int tile = 0; tile < FOLD_LOADS; tile++) {
            if (tile == 0 || tile < left) {
#pragma unroll
                for (int i = 0; i < Reader::count; i++) {
                    locals[i] = op.take(locals[i], reader.element(loaded[tile], i), move + tile);
                }
            }
        }
    }

    __device__ void take_ragged(const Input *corner, uint32_t rows, uint32_t move) {
        auto loaded = reader.load_ragged(corner, rows);
#pragma unroll
        for (int i = 0; i < Reader::count; i++) {
            Local taken = op.take(locals[i], reader.element(loaded, i), move);
            locals[i] = reader.row(i) < rows ? taken : locals[i];
        }
    }

    const Op &op;
    const fold_pass &pass;
    Reader reader;
    Local locals[Reader::count];
};

/* The loads in flight, the running results, the reader's addresses, and a few more. */
template <class Op, class Reader> constexpr int column_registers() {
    constexpr int loads = FOLD_LOADS * sizeof(typename Reader::Loaded);
    constexpr int results = Reader::count * sizeof(typename Op::Local);
    return (loads + results + sizeof(Reader)) / sizeof(uint32_t) + 16;
}

template <class Op, template <class> class Reader>
__global__ void
__launch_bounds__(FOLD_THREADS,
                  blocks_with_registers(column_registers<Op, Reader<typename Op::Input>>()))
    columns_kernel(const Op op, const typename Op::Input *input, void *destination,
                   const __grid_constant__ fold_pass pass) {
    alignas(FOLD_PACKET_BYTES) __shared__
        typename Op::Local cells[FOLD_THREADS * slot_count<typename Op::Input>];
    allow_next_pass();
    int64_t outer = fold_divide(blockIdx.x, &pass.tiles);
    int64_t first = (blockIdx.x - outer * pass.tiles.value) * pass.tile.width;
    uint32_t columns = min(int64_t{pass.tile.width}, pass.across.extent - first);
    Chunk chunk(pass);
    fold_place corner = fold_advance(fold_locate(&pass.lines, outer), &pass.across.step, first);
    corner = fold_advance(corner, &pass.along.step, chunk.first);

    using Reading = Reader<typename Op::Input>;
    ColumnSlots<Op, Reading> slots(op, pass, Reading(pass, input + corner.source, columns));
    /* A reader that overhangs its rows must not do so at the ends of the tensor. */
    int64_t end = corner.source + (chunk.length - 1) * pass.along.step.source + columns;
    int64_t size = pass.lines.count * pass.across.extent * pass.along.extent;
    bool head = Reading::overhang != 0 && corner.source < Reading::overhang;
    bool tail = Reading::overhang != 0 && end + Reading::overhang > size;
    slots.scan(input + corner.source, chunk.length, head, tail);
    slots.write(cells);
    combine_rows(op, cells, pass.tile);
    fold_place place = fold_advance(corner, &pass.across.step, threadIdx.x);
#pragma unroll 1
    for (uint32_t column = threadIdx.x; column < columns; column += FOLD_THREADS) {
        emit(op, pass, destination, place.destination,
             op.renumber(cells[column], place.index, pass.along.step.index));
        place = fold_advance(place, &pass.across.step, FOLD_THREADS);
    }
}

} // namespace fold

#endif
