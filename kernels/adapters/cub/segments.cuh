/* What the cub parts share: a call as CUB's segments, element types, and the two-phase call. */
#ifndef KERNELS_ADAPTERS_CUB_SEGMENTS_CUH
#define KERNELS_ADAPTERS_CUB_SEGMENTS_CUH

#include "kernels/adapters/cub/segments.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

template <class Offset> struct SegmentEdge {
    Offset pitch;
    Offset shift;

    __host__ __device__ Offset operator()(Offset segment) const {
        return segment * pitch + shift;
    }
};

/* The offset of each segment's start, plus `shift`. */
template <class Offset> auto segment_edges(const segments &where, int64_t shift) {
    return thrust::make_transform_iterator(
        thrust::counting_iterator<Offset>(0),
        SegmentEdge<Offset>{static_cast<Offset>(where.pitch), static_cast<Offset>(shift)});
}

/* Adapter<Element>::call for the dtype, or NULL if it is not among the elements listed. */
template <template <class> class Adapter, class... Elements>
cub_call *adapter_for(assay_dtype dtype) {
    cub_call *found = nullptr;
    auto consider = [&](auto element) {
        using Element = decltype(element);
        int code = std::is_same_v<Element, __nv_bfloat16> ? ASSAY_BFLOAT
                   : !std::is_integral_v<Element>         ? ASSAY_FLOAT
                   : std::is_signed_v<Element>            ? ASSAY_INT
                                                          : ASSAY_UINT;
        if (dtype.code == code && dtype.bits == 8 * sizeof(Element)) {
            found = Adapter<Element>::call;
        }
    };
    (consider(Elements{}), ...);
    return found;
}

template <template <class> class Adapter> cub_call *real_adapter_for(assay_dtype dtype) {
    return adapter_for<Adapter, int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t,
                       uint64_t, __half, __nv_bfloat16, float, double>(dtype);
}

/* Each dtype costs a second of compiling for each entry point, so the rarer calls get these. */
template <template <class> class Adapter> cub_call *common_adapter_for(assay_dtype dtype) {
    return adapter_for<Adapter, uint8_t, int32_t, int64_t, __half, float, double>(dtype);
}

#endif
