/* A short row in the registers of some lanes of a warp. Loops would cost a lane more than its
 * elements do, so it walks them in straight runs of 16, 8, 4, 2 and 1, as the bits of their number
 * say. Neighbouring lanes have neighbouring elements, so no alignment is needed. */
#ifndef KERNELS_REFERENCE_NATIVE_TENSOR_HELD_ROW_CUH
#define KERNELS_REFERENCE_NATIVE_TENSOR_HELD_ROW_CUH

#include "kernels/reference/native/tensor/piece.cuh"

template <class Element, bool Alone> struct held_row {
    int count; /* of the whole row */
    int lane;
    int lanes_log2;
    float of[HELD_ROW_MAX + 1];

    __device__ held_row(const Element *at, int count, int team_log2)
        : count(count), lane(Alone ? 0 : static_cast<int>(threadIdx.x) & ((1 << team_log2) - 1)),
          lanes_log2(Alone ? 0 : team_log2) {
        each([&](int place, int offset) { of[place] = static_cast<float>(at[offset]); });
    }

    /* Calls visit(place in `of`, offset in the row). */
    template <int Run = 1, class Visit> __device__ __forceinline__ void each(Visit visit) const {
        int share = count >> lanes_log2;
        if ((share & Run) != 0) {
            int offset = ((share & (Run - 1)) << lanes_log2) + lane;
#pragma unroll
            for (int i = 0; i < Run; i++, offset += 1 << lanes_log2) {
                visit(Run - 1 + i, offset);
            }
        }
        if constexpr (2 * Run <= HELD_ROW_MAX) {
            each<2 * Run>(visit);
        } else if (int offset = (share << lanes_log2) + lane; !Alone && offset < count) {
            visit(HELD_ROW_MAX, offset);
        }
    }

    /* The whole warp must call it. */
    template <class Term, class Combine>
    __device__ float fold(float start, Term term, Combine combine) const {
        each([&](int place, int) { start = combine(start, term(of[place])); });
        return fold_lanes(start, 1 << lanes_log2, combine);
    }
};

/* The shortest aligned row, which one thread reads at once. */
template <class Element> struct vector_row {
    static constexpr int count = vector_length<Element>;
    float_pack<Element, count> pack;

    template <class Term, class Combine>
    __device__ float fold(float start, Term term, Combine combine) const {
#pragma unroll
        for (float value : pack.of) {
            start = combine(start, term(value));
        }
        return start;
    }
};

#endif
