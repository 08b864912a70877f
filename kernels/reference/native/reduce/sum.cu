#include "kernels/reference/native/reduce/reduction.cuh"

namespace fold {

template <class Real>
__device__ ComplexNumber<Real> operator+(ComplexNumber<Real> left, ComplexNumber<Real> right) {
    return {left.re + right.re, left.im + right.im};
}

template <class Element, class Output = Element> struct Adding : Converting<Element, Output> {
    using Value = Widened<Output>;
    using Converting<Element, Output>::Converting;

    __device__ Value identity() const {
        return Value{};
    }

    __device__ Value combine(Value left, Value right) const {
        return left + right;
    }
};

/* 16-bit floats accumulate in f32, so the same kernels can write either dtype. */
template <class Half> struct AddingHalves : Adding<Half> {
    bool wide;

    explicit AddingHalves(const assay_call *call)
        : Adding<Half>(call), wide(call->outputs[0].dtype.bits == 32) {
    }

    __host__ __device__ float read(const void *output, int64_t offset) const {
        return wide ? read_element<float>(output, offset) : Adding<Half>::read(output, offset);
    }

    __device__ void write(void *output, int64_t offset, float value) const {
        if (wide) {
            static_cast<float *>(output)[offset] = value;
        } else {
            Adding<Half>::write(output, offset, value);
        }
    }
};

template <class Bits> struct AddingInto64 : Adding<Bits, uint64_t> {
    uint32_t sign; /* the bit to extend, or 0 */

    explicit AddingInto64(const assay_call *call)
        : Adding<Bits, uint64_t>(call),
          sign(call->inputs[0].dtype.code == ASSAY_INT ? 1U << (8 * sizeof(Bits) - 1) : 0) {
    }

    __device__ uint64_t lift(Bits input) const {
        return uint64_t{input ^ sign} - sign;
    }
};

template <class Bits> struct AddingIntoFloat : Adding<Bits, float> {
    bool is_signed;

    explicit AddingIntoFloat(const assay_call *call)
        : Adding<Bits, float>(call), is_signed(call->inputs[0].dtype.code == ASSAY_INT) {
    }

    __device__ float lift(Bits input) const {
        return is_signed ? static_cast<float>(static_cast<std::make_signed_t<Bits>>(input))
                         : static_cast<float>(input);
    }
};

template <class Element>
struct Sum : Reduction<std::conditional_t<std::is_class_v<Element> && sizeof(Element) == 2,
                                          AddingHalves<Element>, Adding<Element>>> {
    using Sum::Reduction::Reduction;
};

/* Bytes come too fast to add one at a time. */
template <> struct Sum<uint8_t> : Reduction<Adding<uint8_t>> {
    using Reduction::Reduction;

    __device__ uint32_t take_packet(uint32_t local, uint4 words, uint32_t) const {
        constexpr uint32_t ones = 0x01010101;
        local = __dp4a(words.y, ones, __dp4a(words.x, ones, local));
        return __dp4a(words.w, ones, __dp4a(words.z, ones, local));
    }
};

#if __CUDA_ARCH__ >= 800
/* One instruction adds a warp's 32-bit integers. */
template <class Element>
__device__ uint32_t combine_lanes(const Sum<Element> &op, uint32_t sum, uint32_t lanes) {
    return lanes == FOLD_WARP ? __reduce_add_sync(~0U, sum)
                              : combine_lanes<Sum<Element>, uint32_t>(op, sum, lanes);
}
#endif

static const fold_kernels *widening_kernels(assay_dtype input, assay_dtype output) {
    bool integers = input.code == ASSAY_INT || input.code == ASSAY_UINT;
    if (integers && output.code == ASSAY_FLOAT && output.bits == 32) {
        return input.bits == 8    ? kernels_of<Reduction<AddingIntoFloat<uint8_t>>>()
               : input.bits == 32 ? kernels_of<Reduction<AddingIntoFloat<uint32_t>>>()
                                  : nullptr;
    }
    if (integers && output.code == input.code && output.bits == 64) {
        return input.bits == 8    ? kernels_of<Reduction<AddingInto64<uint8_t>>>()
               : input.bits == 32 ? kernels_of<Reduction<AddingInto64<uint32_t>>>()
                                  : nullptr;
    }
    bool floats =
        output.code == ASSAY_FLOAT && (input.code == ASSAY_FLOAT || input.code == ASSAY_BFLOAT);
    if (!floats || output.bits != 2 * input.bits) {
        return nullptr;
    }
    return input.bits == 16 ? real_kernels<Sum>(input)
                            : kernels_of<Reduction<Adding<float, double>>>();
}

} // namespace fold

const fold_kernels *sum_kernels(assay_dtype input, assay_dtype output) {
    return input.code == output.code && input.bits == output.bits
               ? fold::number_kernels<fold::Sum>(input)
               : fold::widening_kernels(input, output);
}
