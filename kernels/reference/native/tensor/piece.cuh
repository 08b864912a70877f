/* A stretch of one row in shared memory, and the lanes of one warp that walk it together. */
#ifndef KERNELS_REFERENCE_NATIVE_TENSOR_PIECE_CUH
#define KERNELS_REFERENCE_NATIVE_TENSOR_PIECE_CUH

#include "kernels/reference/native/tensor/tile.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <type_traits>

constexpr int WARP = 32;

/* One element or one vector of them, as floats. */
template <class Element, int Count> struct float_pack {
    static constexpr int count = Count;
    float of[Count];

    __device__ explicit float_pack(Element one) : of{static_cast<float>(one)} {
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

    __device__ static float_pack read(const Element *at) {
        if constexpr (Count == 1) {
            return float_pack(*at);
        } else {
            return float_pack(*reinterpret_cast<const uint4 *>(at));
        }
    }

    __device__ void write(Element *at) const {
        if constexpr (Count == 1) {
            *at = static_cast<Element>(of[0]);
        } else {
            *reinterpret_cast<uint4 *>(at) = {word(0), word(1), word(2), word(3)};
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

template <class Element, bool Aligned> struct row_piece {
    static constexpr int vector = vector_length<Element>;

    Element *at;
    int count;
    int lane;
    int lanes; /* a power of two */

    /* Part `index` of a stretch that is cut every `vectors` vectors. */
    __device__ static row_piece cut(Element *from, int length, int index, int vectors, int lane,
                                    int lanes) {
        int begin = index * vectors * vector - (Aligned ? 0 : vector_phase(from));
        int first = min(max(begin, 0), length);
        return {from + first, min(begin + vectors * vector, length) - first, lane, lanes};
    }

    /* How many vectors to give each of 2^`parts_log2` parts. */
    __device__ static int share(int length, int parts_log2) {
        int vectors = Aligned ? length / vector : (length + 2 * vector - 2) / vector;
        return (vectors + (1 << parts_log2) - 1) >> parts_log2;
    }

    /* The offsets at which whole vectors begin and end. Lanes with different ragged ends take
     * turns, which a short row does not repay. */
    __device__ int head() const {
        return Aligned ? 0 : count < 4 * vector ? count : -vector_phase(at) & (vector - 1);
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

    /* Calls visit(pack, offset) on this lane's elements, in rising order. */
    template <class Visit> __device__ void each_pack(Visit visit) const {
        each_single(0, head(), visit);
#pragma unroll 2
        for (int i = head() + lane * vector; i < tail(); i += lanes * vector) {
            visit(float_pack<Element, vector>::read(at + i), i);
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
#pragma unroll 1
        for (int distance = lanes / 2; distance > 0; distance /= 2) {
            total = combine(total, __shfl_xor_sync(~0U, total, distance));
        }
        return total;
    }

    template <class Term> __device__ float sum(Term term) const {
        return fold(0, term, [](float one, float other) { return one + other; });
    }
};

/* A kernel must ask for more than 48 KiB of shared memory. */
template <class Kernel>
cudaLaunchConfig_t configure_tiles(Kernel kernel, const row_tiling &tiling, void *stream) {
    if (tiling.shared_bytes > 47 << 10) {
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

/* Calls launch(Element{}) with the C++ type of a call's elements. */
template <class Launch> auto with_element_type(const assay_call *call, Launch launch) {
    assay_dtype type = call->inputs->dtype;
    return type.bits == 32             ? launch(float{})
           : type.code == ASSAY_BFLOAT ? launch(__nv_bfloat16{})
                                       : launch(__half{});
}

#endif
