/* Rewrites a piece of a row in shared memory, from the row's summary and the weights. Those come
 * from the L2 unless they are few, so the loads of several steps go out together. */
#ifndef KERNELS_REFERENCE_NATIVE_TENSOR_REWRITE_CUH
#define KERNELS_REFERENCE_NATIVE_TENSOR_REWRITE_CUH

#include "kernels/reference/native/tensor/weights.cuh"

template <class Operation, class Element> struct rewriter {
    static constexpr int weights = Operation::weights;
    static constexpr int vector = vector_length<Element>;

    const Element *w;
    const Element *b;
    float2 numbers;

    __device__ rewriter(const row_tiling &tiling, int64_t column, float2 numbers)
        : w(static_cast<const Element *>(tiling.weight) + column),
          b(static_cast<const Element *>(tiling.bias) + column), numbers(numbers) {
    }

    __device__ void one(Element *at, int offset, float x) const {
        at[offset] = static_cast<Element>(
            Operation::apply(x, numbers, weights > 0 ? load_weight(w + offset) : 0,
                             weights > 1 ? load_weight(b + offset) : 0));
    }

    template <bool Aligned> __device__ void all(const row_piece<Element, Aligned> &piece) const {
        auto single = [&](auto x, int offset) { one(piece.at, offset, x.of[0]); };
        int head = piece.head();
        int tail = piece.tail();
        if (Aligned || weights == 0 || (piece.lanes == WARP && are_aligned(head, VECTOR_BYTES))) {
            in_steps<uint4, true>(piece, head, tail);
        } else if constexpr (!Aligned && weights > 0) {
            head = min(piece.count, are_aligned(0, sizeof(unsigned)) ? 0 : 1);
            tail = piece.count - (piece.count - head) % (vector / 4);
            tail = are_aligned(head, sizeof(unsigned)) ? tail : head;
            in_steps<unsigned, false>(piece, head, tail);
        }
        piece.each_single(0, head, single);
        piece.each_single(tail, piece.count, single);
    }

  private:
    __device__ bool are_aligned(int offset, unsigned bytes) const {
        auto address = [&](const Element *of) { return reinterpret_cast<uintptr_t>(of + offset); };
        return (address(w) | (weights > 1 ? address(b) : 0)) % bytes == 0;
    }

    /* A step is one Word of each weight. Where the row is not aligned as they are, it is a small
     * one, so that a warp's single accesses to the row meet in no bank. */
    template <class Word, bool RowAligned, class Piece>
    __device__ void in_steps(const Piece &piece, int head, int tail) const {
        constexpr int count = sizeof(Word) / sizeof(Element);
        constexpr int batch = weights == 0 ? 2 : 128 / sizeof(Word) / weights;
        using Pack = float_pack<Element, count>;
        int step = piece.lanes * count;
#pragma unroll 1
        for (int first = head + piece.lane * count; first < tail; first += batch * step) {
            Word w_bits[batch]{};
            Word b_bits[batch]{};
#pragma unroll
            for (int j = 0, offset = first; weights > 0 && j < batch && offset < tail;
                 j++, offset += step) {
                w_bits[j] = __ldg(reinterpret_cast<const Word *>(w + piece.twisted(offset)));
                b_bits[j] = weights > 1
                                ? __ldg(reinterpret_cast<const Word *>(b + piece.twisted(offset)))
                                : Word{};
            }
#pragma unroll
            for (int j = 0, offset = first; j < batch && offset < tail; j++, offset += step) {
                Pack x = Pack::template read<RowAligned>(piece.at + piece.twisted(offset));
                Pack scale(w_bits[j]);
                Pack shift(b_bits[j]);
#pragma unroll
                for (int i = 0; i < count; i++) {
                    x.of[i] = Operation::apply(x.of[i], numbers, scale.of[i], shift.of[i]);
                }
                x.template write<RowAligned>(piece.at + piece.twisted(offset));
            }
        }
    }
};

#endif
