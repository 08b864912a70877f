/* min and max. A NaN anywhere gives NaN, as in NumPy. */
#include "kernels/reference/native/reduce/reduction.cuh"

namespace fold {

template <class Key> __device__ Key larger(Key left, Key right) {
    if constexpr (std::is_integral_v<Key>) {
        return max(left, right);
    } else {
        return left > right || isnan(left) ? left : right;
    }
}

#if __CUDA_ARCH__ >= 800
template <> __device__ float larger(float left, float right) {
    asm("max.NaN.f32 %0, %0, %1;" : "+f"(left) : "f"(right));
    return left;
}
#endif

template <class Element> struct Ranking : Converting<Element> {
    using Value = Widened<Element>;
    Order<Element> order;

    explicit Ranking(const assay_call *call)
        : Converting<Element>(call), order(call, assay_op_is(call, "reduce.min")) {
    }

    __device__ Value identity() const {
        return order.lowest();
    }

    __device__ Value combine(Value left, Value right) const {
        return larger(left, right);
    }

    __device__ Value lift(Element input) const {
        return order.key(static_cast<Value>(input));
    }

    __host__ __device__ Value read(const void *output, int64_t offset) const {
        return order.key(Converting<Element>::read(output, offset));
    }

    __device__ void write(void *output, int64_t offset, Value key) const {
        Converting<Element>::write(output, offset, order.key(key));
    }
};

template <class Element> struct Extreme : Reduction<Ranking<Element>> {
    using Extreme::Reduction::Reduction;
};

/* Bytes come too fast to compare one at a time. The high byte of the largest 16-bit half is the
 * largest high byte, and a shift brings the low bytes there. */
template <> struct Extreme<uint8_t> : Reduction<Ranking<uint8_t>> {
    using Reduction::Reduction;

    __device__ uint32_t take_packet(uint32_t local, uint4 words, uint32_t) const {
        uint32_t halves = 0;
        auto packet = bits_as<Packet<uint32_t>>(words);
#pragma unroll
        for (uint32_t word : packet.at) {
            uint32_t keys = word ^ (order.flip * 0x01010101);
            halves = __vmaxu2(halves, __vmaxu2(keys, keys << 8));
        }
        return max(local, max(halves, halves << 16) >> 24);
    }
};

#if __CUDA_ARCH__ >= 800
/* Rounds of shuffling and comparing doubles are much of a small array's time. Mapped to integers
 * in the same order, with NaN on top, a warp's largest takes one instruction for each half. */
__device__ static double largest_in_warp(double value) {
    auto reorder = [](int64_t bits) { return bits < 0 ? bits ^ INT64_MAX : bits; };
    int64_t key = isnan(value) ? INT64_MAX : reorder(__double_as_longlong(value));
    auto high = static_cast<int32_t>(key >> 32);
    int32_t top = __reduce_max_sync(~0U, high);
    uint64_t low = __reduce_max_sync(~0U, high == top ? static_cast<uint32_t>(key) : 0U);
    return __longlong_as_double(
        reorder(static_cast<int64_t>(static_cast<uint64_t>(top) << 32 | low)));
}

__device__ inline double combine_lanes(const Extreme<double> &op, double key, uint32_t lanes) {
    return lanes == FOLD_WARP ? largest_in_warp(key)
                              : combine_lanes<Extreme<double>>(op, key, lanes);
}

__device__ inline double combine_repeated(const Extreme<double> &, double key, uint32_t) {
    return largest_in_warp(key);
}
#endif

} // namespace fold

const fold_kernels *extreme_kernels(assay_dtype dtype) {
    return fold::real_kernels<fold::Extreme>(dtype);
}
