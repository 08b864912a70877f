/* The kernel for lines that lie side by side. A block lays a tile over its columns and moves it
 * down them. Each thread holds several slots of the tile, and a slot stays in one column, so a
 * tall matrix of three columns is read as densely as a wide one. */
#ifndef KERNELS_REFERENCE_NATIVE_FOLD_COLUMNS_CUH
#define KERNELS_REFERENCE_NATIVE_FOLD_COLUMNS_CUH

#include "kernels/reference/native/fold/combine.cuh"

#include <algorithm>

namespace fold {

/* The ways in which a thread of the column kernel fills its slots of a tile. Each reader has:
 *
 *     Loaded                     one element for each slot
 *     load(corner)               from the tile whose first element is at `corner`
 *     load_ragged(corner, rows)  from a tile of which only the first `rows` exist
 *     element(loaded, i)         of slot i
 *     row(i)                     of slot i in the tile
 *     cell(i)                    of slot i in the tile as a row-major array; may be past its end
 *     has_cell(i)                false if slot i's result must not even be written
 *
 * A slot outside the tile or the tensor holds an arbitrary value. */

template <class Element>
constexpr int slot_count =
    per_packet<Element> < FOLD_SLOTS_MAX ? per_packet<Element> : int{FOLD_SLOTS_MAX};

/* Hides where a value came from, or the compiler would work it out again before every load. */
__device__ inline int32_t pinned(int32_t value) {
    asm volatile("" : "+r"(value));
    return value;
}

template <class Element> struct Registers { Register<Element> at[slot_count<Element>]; };

template <class Element> struct ReaderBase {
    static constexpr int count = slot_count<Element>;
    /* How far `load` may read past either end of a row. */
    static constexpr int overhang = 0;

    __device__ static Element element(const Registers<Element> &loaded, int i) {
        return element_in<Element>(loaded.at[i]);
    }

    __device__ static Element element(const Words<Element, count> &loaded, int i) {
        return bits_as<Packet<Element, count>>(loaded).at[i];
    }

    __device__ static bool has_cell(int) {
        return true;
    }
};

/* Slots at equal distances in memory, so that one address serves them all. The scheduler sees to it
 * that they are in one row, or that the tile's rows follow one another with no gap. */
template <class Element, int spacing> class SpacedReader : public ReaderBase<Element> {
  public:
    using Loaded = Registers<Element>;
    using ReaderBase<Element>::count;

    __device__ SpacedReader(const fold_pass &pass, const Element *, uint32_t columns)
        : tile(pass.tile), first(threadIdx.x / spacing * spacing * count + threadIdx.x % spacing) {
        uint32_t column = first - row(0) * tile.width;
        offset = pinned(row(0) * static_cast<uint32_t>(pass.along.step.source) + column);
        int32_t in_row = columns < tile.width ? static_cast<int32_t>(columns - column) : INT32_MAX;
        room = pinned(min(room_in(tile.height), in_row));
    }

    __device__ Loaded load(const Element *corner) const {
        return load_within(corner, room);
    }

    __device__ Loaded load_ragged(const Element *corner, uint32_t rows) const {
        return load_within(corner, min(room, room_in(rows)));
    }

    __device__ uint32_t row(int i) const {
        return fold_small_divide(cell(i), tile.fastest);
    }

    __device__ uint32_t cell(int i) const {
        return first + i * spacing;
    }

  protected:
    __device__ int32_t room_in(uint32_t rows) const {
        return static_cast<int32_t>(rows * tile.width - first);
    }

    __device__ Loaded load_within(const Element *corner, int32_t limit) const {
        const Element *start = corner + offset;
        Loaded loaded = {};
#pragma unroll
        for (int i = 0; i < count; i++) {
            if (i * spacing < limit) {
                loaded.at[i] = load_register(start + i * spacing);
            }
        }
        return loaded;
    }

    const fold_tile &tile;
    uint32_t first;
    int32_t offset;
    int32_t room; /* elements that exist, from the first slot's on */
};

/* A warp reads neighbouring elements, one each, so any alignment will do. */
template <class Element> using UnalignedReader = SpacedReader<Element, FOLD_WARP>;

/* A thread's slots are neighbours, and one aligned load fills them. */
template <class Element> class PackedReader : public SpacedReader<Element, 1> {
  public:
    using Spaced = SpacedReader<Element, 1>;
    using Spaced::count;
    using Spaced::Spaced;
    using Loaded = Words<Element, count>;

    __device__ Loaded load(const Element *corner) const {
        return this->room > 0 ? load_words<Element, count>(corner + this->offset) : Loaded{};
    }
};

/* The same for 16-bit elements at any alignment, in a dense tensor: the slots are cut out of two
 * aligned loads. */
template <class Element> class ShiftedReader : public SpacedReader<Element, 1> {
  public:
    using Spaced = SpacedReader<Element, 1>;
    using Spaced::count;
    using Spaced::element;
    using Spaced::Spaced;
    static constexpr int overhang = 2 * (count - 1);

    struct Loaded {
        uint4 low;
        uint4 high;
        uint32_t lead; /* in bytes */
    };

    __device__ Loaded load(const Element *corner) const {
        const Element *start = corner + this->offset;
        Loaded loaded{
            {}, {}, static_cast<uint32_t>(reinterpret_cast<uintptr_t>(start) % FOLD_PACKET_BYTES)};
        start -= loaded.lead / sizeof(Element);
        if (this->room > 0) {
            loaded.low = load_words(start);
        }
        if (this->room > 0 && loaded.lead > 0) {
            loaded.high = load_words(start + count);
        }
        return loaded;
    }

    __device__ static Element element(const Loaded &loaded, int i) {
        const uint32_t words[] = {loaded.low.x,  loaded.low.y,  loaded.low.z,  loaded.low.w,
                                  loaded.high.x, loaded.high.y, loaded.high.z, loaded.high.w};
        auto by_halves = [&](int at) { return (loaded.lead & 8) != 0 ? words[at + 2] : words[at]; };
        auto by_words = [&](int at) {
            return (loaded.lead & 4) != 0 ? by_halves(at + 1) : by_halves(at);
        };
        uint32_t pair = __funnelshift_r(by_words(i / 2), by_words(i / 2 + 1), 8 * loaded.lead);
        return bits_as<Packet<Element, 2>>(pair).at[i % 2];
    }
};

/* For narrow elements at an odd pitch, in a dense tensor. Each warp has a row of the tile, and
 * reads it in aligned packets from just before its start. */
template <class Element> class ShearedReader : public ReaderBase<Element> {
  public:
    using ReaderBase<Element>::count;
    using Loaded = Words<Element, count>;
    static constexpr int overhang = count - 1;

    __device__ ShearedReader(const fold_pass &pass, const Element *corner, uint32_t columns)
        : tile(pass.tile), columns(columns) {
        int32_t start = row(0) * static_cast<uint32_t>(pass.along.step.source);
        int32_t shear = reinterpret_cast<uintptr_t>(corner + start) / sizeof(Element) % count;
        column = pinned(threadIdx.x % FOLD_WARP * count - shear);
        offset = pinned(start + column);
    }

    __device__ Loaded load(const Element *corner) const {
        return column < static_cast<int32_t>(columns) ? load_words<Element, count>(corner + offset)
                                                      : Loaded{};
    }

    __device__ Registers<Element> load_ragged(const Element *corner, uint32_t rows) const {
        Registers<Element> loaded = {};
#pragma unroll
        for (int i = 0; i < count; i++) {
            if (row(i) < rows && has_cell(i)) {
                loaded.at[i] = load_register(corner + offset + i);
            }
        }
        return loaded;
    }

    __device__ uint32_t row(int) const {
        return threadIdx.x / FOLD_WARP;
    }

    __device__ bool has_cell(int i) const {
        return static_cast<uint32_t>(column + i) < columns;
    }

    __device__ uint32_t cell(int i) const {
        return row(i) * tile.width + column + i;
    }

  private:
    const fold_tile &tile;
    uint32_t columns;
    int32_t column; /* of the first slot; may be negative */
    int32_t offset;
};

/* Any strides, at the price of an address for each slot. */
template <class Element> class StridedReader : public ReaderBase<Element> {
  public:
    using Loaded = Registers<Element>;
    using ReaderBase<Element>::count;

    __device__ StridedReader(const fold_pass &pass, const Element *, uint32_t columns)
        : tile(pass.tile) {
#pragma unroll
        for (int i = 0; i < count; i++) {
            Slot at = slot(i);
            uint32_t offset = at.row * static_cast<uint32_t>(pass.along.step.source) +
                              at.column * static_cast<uint32_t>(pass.across.step.source);
            offsets[i] = pinned(at.row < tile.height && at.column < columns ? offset : 0);
        }
    }

    __device__ Loaded load(const Element *corner) const {
        Loaded loaded;
#pragma unroll
        for (int i = 0; i < count; i++) {
            loaded.at[i] = load_register(corner + offsets[i]);
        }
        return loaded;
    }

    __device__ Loaded load_ragged(const Element *corner, uint32_t rows) const {
        Loaded loaded;
#pragma unroll
        for (int i = 0; i < count; i++) {
            loaded.at[i] = load_register(corner + (row(i) < rows ? offsets[i] : 0));
        }
        return loaded;
    }

    __device__ uint32_t row(int i) const {
        return slot(i).row;
    }

    __device__ uint32_t cell(int i) const {
        Slot at = slot(i);
        return at.column < tile.width ? at.row * tile.width + at.column
                                      : threadIdx.x + i * FOLD_THREADS;
    }

  private:
    __device__ Slot slot(int i) const {
        return Slot(tile, threadIdx.x + i * FOLD_THREADS);
    }

    const fold_tile &tile;
    int32_t offsets[count];
};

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

    /* `head` and `tail` ask that the first and the last tile be read with every element checked. */
    __device__ void scan(const Input *corner, uint32_t rows, bool head, bool tail) {
        uint32_t height = pass.tile.height;
        uint32_t moves = fold_divide(tail ? rows - min(rows, height) : rows, &pass.tile_height);
        int64_t stride = height * pass.along.step.source;
        if (head && moves > 0) {
            take_ragged(corner, height, 0);
        }
#pragma unroll 1
        for (uint32_t move = head; move < moves; move += FOLD_LOADS) {
            take_tiles(corner + move * stride, stride, move, moves - move);
        }
#pragma unroll 1
        for (; rows > moves * height; moves++) {
            take_ragged(corner + moves * stride, min(rows - moves * height, height), moves);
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
    constexpr int loads = FOLD_LOADS * std::min(sizeof(typename Reader::Loaded), 2 * sizeof(uint4));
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
