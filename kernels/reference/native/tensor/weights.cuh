/* The weights that go with a row's aligned vectors, and what an operation makes of both. */
#ifndef KERNELS_REFERENCE_NATIVE_TENSOR_WEIGHTS_CUH
#define KERNELS_REFERENCE_NATIVE_TENSOR_WEIGHTS_CUH

#include "kernels/reference/native/tensor/piece.cuh"

/* As bits, since CUDA 12.0 has no __ldg for bf16 before sm_80. */
template <class Element> __device__ float load_weight(const Element *at) {
    return float_pack<Element, 1>(
               unsigned{__ldg(reinterpret_cast<const element_bits<Element> *>(at))})
        .of[0];
}

/* A vector of weights at any address, cut from three aligned halves of one. So up to half a
 * vector after it is read too. */
template <class Element> __device__ uint4 load_shifted(const Element *from) {
    auto address = reinterpret_cast<uintptr_t>(from);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): rounds the address down
    const auto *halves = reinterpret_cast<const uint2 *>(address - address % sizeof(uint2));
    uint2 first = __ldg(halves);
    uint2 second = __ldg(halves + 1);
    uint2 third = __ldg(halves + 2);
    const unsigned words[] = {first.x, first.y, second.x, second.y, third.x, third.y};
    auto word = [&](int i) {
        return address % sizeof(uint2) < sizeof(unsigned) ? words[i] : words[i + 1];
    };
    auto shifted = [&](int i) {
        return sizeof(Element) < sizeof(unsigned)
                   ? __funnelshift_r(word(i), word(i + 1), static_cast<unsigned>(8 * address))
                   : word(i);
    };
    return {shifted(0), shifted(1), shifted(2), shifted(3)};
}

template <class Element, bool Aligned> __device__ uint4 load_weights(const Element *from) {
    return Aligned ? __ldg(reinterpret_cast<const uint4 *>(from)) : load_shifted(from);
}

template <class Operation, class Element>
__device__ uint4 apply_to_vector(uint4 x, float2 numbers, uint4 w, uint4 b) {
    using Pack = float_pack<Element, vector_length<Element>>;
    Pack pack(x);
    Pack scale(w);
    Pack shift(b);
#pragma unroll
    for (int i = 0; i < Pack::count; i++) {
        pack.of[i] = Operation::apply(pack.of[i], numbers, scale.of[i], shift.of[i]);
    }
    return pack.bits();
}

#endif
