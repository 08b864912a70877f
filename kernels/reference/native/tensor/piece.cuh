/* A stretch of one row in shared memory, and the lanes of one warp that walk it together. */
#ifndef KERNELS_REFERENCE_NATIVE_TENSOR_PIECE_CUH
#define KERNELS_REFERENCE_NATIVE_TENSOR_PIECE_CUH

#include "kernels/reference/native/element_type.h"
#include "kernels/reference/native/tensor/tile.cuh"

#include <type_traits>

constexpr int WARP = WARP_THREADS;

template <class Element>
using element_bits =
    std::conditional_t<sizeof(Element) == sizeof(unsigned), unsigned, unsigned short>;

/* One element, or a word or a vector of them, as floats. */
template <class Element, int Count> struct float_pack {
    static constexpr int count = Count;
    float of[Count];

    float_pack() = default;

    __device__ explicit float_pack(unsigned word) : float_pack(uint4{word, 0, 0, 0}) {
    }

    __device__ explicit float_pack(uint4 bits) {
        const unsigned words[] = {bits.x, bits.y, bits.z, bits.w};
#pragma unroll
        for (int i = 0; i < Count; i++) {
            if constexpr (std::is_same_v<Element, float>) {
                of[i] = __uint_as_float(words[i]);
            } else if constexpr (std::is_same_v<Element, __half>) {
                of[i] = __half2float(__ushort_as_half(words[i / 2] >> i % 2 * 16));
            } else {
                of[i] =
                    __uint_as_float(i % 2 == 0 ? words[i / 2] << 16 : words[i / 2] & 0xFFFF0000U);
            }
        }
    }

    template <bool AsVector = Count == vector_length<Element>>
    __device__ static float_pack read(const Element *at) {
        if constexpr (AsVector) {
            return float_pack(*reinterpret_cast<const uint4 *>(at));
        } else {
            float_pack pack;
#pragma unroll
            for (int i = 0; i < Count; i++) {
                pack.of[i] = static_cast<float>(at[i]);
            }
            return pack;
        }
    }

    __device__ uint4 bits() const {
        return {word(0), word(1), word(2), word(3)};
    }

    template <bool AsVector = Count == vector_length<Element>>
    __device__ void write(Element *at) const {
        if constexpr (AsVector) {
            *reinterpret_cast<uint4 *>(at) = bits();
        } else {
#pragma unroll
            for (int i = 0; i < Count; i++) {
                at[i] = static_cast<Element>(of[i]);
            }
        }
    }

  private:
    __device__ unsigned word(int i) const {
        if constexpr (std::is_same_v<Element, float>) {
            return __float_as_uint(of[i]);
        } else if constexpr (std::is_same_v<Element, __half>) {
            __half2_raw pair = __floats2half2_rn(of[2 * i], of[2 * i + 1]);
            return pair.x | unsigned{pair.y} << 16;
        } else {
            __nv_bfloat162_raw pair = __floats2bfloat162_rn(of[2 * i], of[2 * i + 1]);
            return pair.x | unsigned{pair.y} << 16;
        }
    }
};

/* Each of `lanes` neighbours gets the same bits. The whole warp must call it. */
template <class Combine> __device__ float fold_lanes(float total, int lanes, Combine combine) {
#pragma unroll 1
    for (int distance = lanes / 2; distance > 0; distance /= 2) {
        total = combine(total, __shfl_xor_sync(~0U, total, distance));
    }
    return total;
}

template <class Element, bool Aligned> struct row_piece {
    static constexpr int vector = vector_length<Element>;

    Element *at;
    int count;
    int lane;
    int lanes; /* a power of two */
    int twist = 0;
    int singles_below = 4 * vector; /* a shorter piece is taken an element at a time */

    /* A whole row for a part of a warp. Rows that are an even number of vectors long start in the
     * same banks, so neighbouring teams take their vectors in different orders. */
    __device__ static row_piece whole(Element *row, int length, int team_log2) {
        int lanes = 1 << team_log2;
        int period = min(length & -length, BANK_BYTES / VECTOR_BYTES * vector) / vector;
        int team = static_cast<int>(threadIdx.x >> team_log2);
        int twist = (team * period / (BANK_BYTES / VECTOR_BYTES) << team_log2) & (period - 1);
        return {row, length, static_cast<int>(threadIdx.x) & (lanes - 1), lanes, twist * vector};
    }

    __device__ int twisted(int offset) const {
        return Aligned ? offset ^ twist : offset;
    }

    /* Part `index` of a stretch that is cut every `vectors` vectors. Parts start in few banks, so
     * even short ones are best taken in vectors. */
    __device__ static row_piece cut(Element *from, int length, int index, int vectors, int lane,
                                    int lanes) {
        int begin = index * vectors * vector - (Aligned ? 0 : vector_phase(from));
        int first = min(max(begin, 0), length);
        return {from + first, min(begin + vectors * vector, length) - first, lane, lanes, 0,
                vector};
    }

    /* How many vectors to give each of 2^`parts_log2` parts. */
    __device__ static int share(int length, int parts_log2) {
        int vectors = Aligned ? length / vector : (length + 2 * vector - 2) / vector;
        return (vectors + (1 << parts_log2) - 1) >> parts_log2;
    }

    /* The offsets at which whole vectors begin and end. Lanes with different ragged ends take
     * turns, which a short row does not repay. */
    __device__ int head() const {
        return Aligned ? 0 : count < singles_below ? count : -vector_phase(at) & (vector - 1);
    }

    __device__ int tail() const {
        return Aligned ? count : head() + ((count - head()) & -vector);
    }

    template <class Visit> __device__ void each_single(int begin, int end, Visit visit) const {
#pragma unroll 2
        for (int i = begin + lane; !Aligned && i < end; i += lanes) {
            visit(float_pack<Element, 1>::read(at + i), i);
        }
    }

    /* Calls visit(pack, offset) on this lane's elements, in rising order unless it is twisted. */
    template <class Visit> __device__ void each_pack(Visit visit) const {
        each_single(0, head(), visit);
#pragma unroll 2
        for (int i = head() + lane * vector; i < tail(); i += lanes * vector) {
            visit(float_pack<Element, vector>::read(at + twisted(i)), twisted(i));
        }
        each_single(tail(), count, visit);
    }

    /* Combines term(x) over this lane's elements, and then over the lanes, which all get the same
     * bits. The whole warp must call it. */
    template <class Term, class Combine>
    __device__ float fold(float start, Term term, Combine combine) const {
        float total = start;
        each_pack([&](auto pack, int) {
#pragma unroll
            for (float value : pack.of) {
                total = combine(total, term(value));
            }
        });
        return fold_lanes(total, lanes, combine);
    }
};

/* Of a piece, or of a row that is held in registers. */
template <class Piece, class Term> __device__ float sum_over(const Piece &piece, Term term) {
    return piece.fold(0, term, [](float one, float other) { return one + other; });
}

/* A kernel must ask for more than 48 KiB of shared memory, and has up to 9 beside its tile. */
template <class Kernel>
cudaLaunchConfig_t configure_tiles(Kernel kernel, const row_tiling &tiling, void *stream) {
    if (tiling.shared_bytes > 39 << 10) {
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(tiling.shared_bytes));
    }
    return {tiling.blocks,
            tiling.threads,
            tiling.shared_bytes,
            static_cast<cudaStream_t>(stream),
            nullptr,
            0};
}

#endif
