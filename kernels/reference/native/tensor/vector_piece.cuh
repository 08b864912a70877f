/* An aligned stretch of one row in the registers of some lanes of a warp. Neighbouring lanes have
 * neighbouring vectors. */
#ifndef KERNELS_REFERENCE_NATIVE_TENSOR_VECTOR_PIECE_CUH
#define KERNELS_REFERENCE_NATIVE_TENSOR_VECTOR_PIECE_CUH

#include "kernels/reference/native/tensor/piece.cuh"

template <class Element, int Vectors> struct vector_piece {
    static constexpr int vector = vector_length<Element>;
    using Pack = float_pack<Element, vector>;
    /* Few vectors are all worked on, and those past the end dropped. Without branches between
     * them, a later pass can use what an earlier one has unpacked. */
    static constexpr bool is_short = Vectors <= 2;

    int count;
    int lane;
    int lanes; /* a power of two */
    uint4 bits[Vectors];

    /* load(offset) gives the vector there. */
    template <class Load>
    __device__ vector_piece(int count, int lane, int lanes, Load load)
        : count(count), lane(lane), lanes(lanes) {
#pragma unroll
        for (int place = 0; is_short && place < Vectors; place++) {
            bits[place] = {};
        }
        each([&](int place, int offset) { bits[place] = load(offset); });
    }

    /* Calls visit(place in `bits`, offset in the stretch). */
    template <class Visit> __device__ __forceinline__ void each(Visit visit) const {
#pragma unroll
        for (int place = 0; place < Vectors; place++) {
            if (offset_of(place) < count) {
                visit(place, offset_of(place));
            }
        }
    }

    /* The whole warp must call it. */
    template <class Term, class Combine>
    __device__ float fold(float total, Term term, Combine combine) const {
#pragma unroll
        for (int place = 0; place < Vectors; place++) {
            bool inside = offset_of(place) < count;
            if (inside || is_short) {
                float more = total;
#pragma unroll
                for (float value : Pack(bits[place]).of) {
                    more = combine(more, term(value));
                }
                total = inside ? more : total;
            }
        }
        /* Unrolled, since a lane has so few elements that a loop would cost as much as they do. */
#pragma unroll
        for (int distance = WARP / 2; distance > 0; distance /= 2) {
            if (distance < lanes) {
                total = combine(total, __shfl_xor_sync(~0U, total, distance));
            }
        }
        return total;
    }

  private:
    __device__ int offset_of(int place) const {
        return (place * lanes + lane) * vector;
    }
};

/* The same with some single elements, one for each of the first lanes. */
template <class Body> struct ragged_piece {
    Body body;
    int count;
    bool has_single;
    float single;

    template <class Load>
    __device__ ragged_piece(const Body &body, int singles, Load load)
        : body(body), count(body.count + singles), has_single(singles > 0 && body.lane < singles),
          single(has_single ? load() : 0) {
    }

    template <class Term, class Combine>
    __device__ float fold(float start, Term term, Combine combine) const {
        return body.fold(has_single ? combine(start, term(single)) : start, term, combine);
    }
};

#endif
