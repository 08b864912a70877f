/* Element types, and the choice of kernels by dtype. Integers are held as unsigned bits, so that
 * signed and unsigned dtypes share their kernels. */
#ifndef KERNELS_REFERENCE_NATIVE_FOLD_NUMBERS_CUH
#define KERNELS_REFERENCE_NATIVE_FOLD_NUMBERS_CUH

#include "kernels/reference/native/fold/launch.cuh"

#include <cmath>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace fold {

template <class Real> struct alignas(2 * sizeof(Real)) ComplexNumber {
    Real re;
    Real im;
};

/* The type that arithmetic on an element is done in: at least 32 bits wide. */
template <class Element>
using Widened =
    std::conditional_t<(sizeof(Element) >= sizeof(uint32_t)), Element,
                       std::conditional_t<std::is_integral_v<Element>, uint32_t, float>>;

/* Maps elements to keys so that the wanted extreme has the largest key. One kernel then serves
 * both directions, and both signednesses. */
template <class Element> struct Order {
    using Key = Widened<Element>;
    Key flip; /* integers: bits to invert; floats: a factor of 1 or -1 */

    Order(const assay_call *call, bool smallest) {
        if constexpr (std::is_integral_v<Element>) {
            Key sign =
                call->inputs[0].dtype.code == ASSAY_INT ? Key{1} << (8 * sizeof(Element) - 1) : 0;
            flip = static_cast<Element>(smallest ? ~sign : sign);
        } else {
            flip = smallest ? -1 : 1;
        }
    }

    /* Its own inverse. */
    __host__ __device__ Key key(Key value) const {
        if constexpr (std::is_integral_v<Element>) {
            return value ^ flip;
        } else {
            return value * flip;
        }
    }

    __host__ __device__ static Key lowest() {
        if constexpr (std::is_integral_v<Element>) {
            return 0;
        } else {
            return -INFINITY;
        }
    }
};

/* Each of these gives NULL for a dtype of another kind. */

template <template <class> class Op> const fold_kernels *integer_kernels(assay_dtype dtype) {
    if (dtype.code != ASSAY_INT && dtype.code != ASSAY_UINT) {
        return nullptr;
    }
    return dtype.bits == 8    ? kernels_of<Op<uint8_t>>()
           : dtype.bits == 16 ? kernels_of<Op<uint16_t>>()
           : dtype.bits == 32 ? kernels_of<Op<uint32_t>>()
                              : kernels_of<Op<uint64_t>>();
}

template <template <class> class Op> const fold_kernels *real_kernels(assay_dtype dtype) {
    if (dtype.code == ASSAY_BFLOAT) {
        return kernels_of<Op<__nv_bfloat16>>();
    }
    if (dtype.code != ASSAY_FLOAT) {
        return integer_kernels<Op>(dtype);
    }
    return dtype.bits == 16   ? kernels_of<Op<__half>>()
           : dtype.bits == 32 ? kernels_of<Op<float>>()
                              : kernels_of<Op<double>>();
}

template <template <class> class Op> const fold_kernels *number_kernels(assay_dtype dtype) {
    if (dtype.code != ASSAY_COMPLEX) {
        return real_kernels<Op>(dtype);
    }
    return dtype.bits == 64 ? kernels_of<Op<ComplexNumber<float>>>()
                            : kernels_of<Op<ComplexNumber<double>>>();
}

} // namespace fold

#endif
