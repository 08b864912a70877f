/* A vector of weights in global memory, read at the columns of a row's vectors. Unless every row is
 * aligned, each of those takes two aligned loads and a shift. */
#ifndef KERNELS_REFERENCE_NATIVE_TENSOR_WEIGHTS_CUH
#define KERNELS_REFERENCE_NATIVE_TENSOR_WEIGHTS_CUH

#include "kernels/reference/native/tensor/piece.cuh"

struct weight_bits {
    uint4 low;
    uint4 high;
};

template <class Element, bool Aligned> class weight_reader {
    static constexpr int vector = vector_length<Element>;

  public:
    /* Offsets count from `column`, and the row's vectors start at the offset `head`. */
    __device__ weight_reader(const void *weights, int64_t column, int head, int64_t length)
        : at(static_cast<const Element *>(weights) + column),
          phase(Aligned ? 0 : vector_phase(at + head)),
          first(phase - static_cast<int>(min(column, int64_t{vector}))),
          last(static_cast<int>(min(length - column, int64_t{INT32_MAX / 2})) + phase -
               (phase == 0 ? 1 : 2) * vector) {
    }

    __device__ float one(int offset) const {
        return static_cast<float>(__ldg(at + offset));
    }

    /* Starts the loads, so that several can be under way before the first is unpacked. */
    __device__ weight_bits fetch(int offset) const {
        const auto *below = reinterpret_cast<const uint4 *>(at + offset - phase);
        bool inside = is_inside(offset);
        return {inside ? __ldg(below) : uint4{}, inside && phase != 0 ? __ldg(below + 1) : uint4{}};
    }

    __device__ float_pack<Element, vector> unpack(weight_bits bits, int offset) const {
        float_pack<Element, vector> pack(
            Aligned ? bits.low : shifted(bits.low, bits.high, phase * sizeof(Element)));
        if (!is_inside(offset)) {
#pragma unroll
            for (int i = 0; i < vector; i++) {
                pack.of[i] = one(offset + i);
            }
        }
        return pack;
    }

  private:
    const Element *at;
    int phase;
    int first; /* the offsets at which the aligned loads stay within the weights */
    int last;

    __device__ bool is_inside(int offset) const {
        return Aligned || (offset >= first && offset <= last);
    }

    /* By selects, since an array that is indexed at run time would leave the registers. */
    __device__ static uint4 shifted(uint4 low, uint4 high, unsigned bytes) {
        unsigned words[] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
#pragma unroll
        for (int by = 2; by > 0; by--) {
#pragma unroll
            for (int i = 0; i < 4 + by; i++) {
                words[i] = (bytes & 4 * by) != 0 ? words[i + by] : words[i];
            }
        }
#pragma unroll
        for (int i = 0; sizeof(Element) < 4 && i < 4; i++) {
            words[i] = __funnelshift_r(words[i], words[i + 1], bytes * 8);
        }
        return {words[0], words[1], words[2], words[3]};
    }
};

#endif
