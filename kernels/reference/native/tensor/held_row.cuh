/* A short row in the registers of some lanes of a warp. Loops would cost a lane more than its
 * elements do, so it walks them in straight runs of 16, 8, 4, 2 and 1, as the bits of their number
 * say. Neighbouring lanes have neighbouring elements, so no alignment is needed. */
#ifndef KERNELS_REFERENCE_NATIVE_TENSOR_HELD_ROW_CUH
#define KERNELS_REFERENCE_NATIVE_TENSOR_HELD_ROW_CUH

#include "kernels/reference/native/tensor/piece.cuh"

/* With the lanes known to the compiler, no element needs an address worked out. */
template <class Element, int LanesLog2> struct held_row {
    static constexpr int lanes = 1 << LanesLog2;

    int count; /* of the whole row */
    int lane;
    float of[HELD_ROW_MAX + 1];

    __device__ held_row(const Element *at, int count)
        : count(count), lane(static_cast<int>(threadIdx.x) % lanes) {
        each([&](int place, int offset) { of[place] = static_cast<float>(at[offset]); });
    }

    /* Calls visit(place in `of`, offset in the row). */
    template <int Run = 1, class Visit> __device__ __forceinline__ void each(Visit visit) const {
        int share = count >> LanesLog2;
        if ((share & Run) != 0) {
            int offset = ((share & (Run - 1)) << LanesLog2) + lane;
#pragma unroll
            for (int i = 0; i < Run; i++, offset += lanes) {
                visit(Run - 1 + i, offset);
            }
        }
        if constexpr (2 * Run <= HELD_ROW_MAX) {
            each<2 * Run>(visit);
        } else if (int offset = (share << LanesLog2) + lane; lanes > 1 && offset < count) {
            visit(HELD_ROW_MAX, offset);
        }
    }

    /* The whole warp must call it. */
    template <class Term, class Combine>
    __device__ float fold(float start, Term term, Combine combine) const {
        each([&](int place, int) { start = combine(start, term(of[place])); });
#pragma unroll
        for (int distance = lanes / 2; distance > 0; distance /= 2) {
            start = combine(start, __shfl_xor_sync(~0U, start, distance));
        }
        return start;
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
