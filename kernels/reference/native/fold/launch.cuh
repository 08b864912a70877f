/* Runs a schedule with the kernels of one operation. The operation is made from the call. */
#ifndef KERNELS_REFERENCE_NATIVE_FOLD_LAUNCH_CUH
#define KERNELS_REFERENCE_NATIVE_FOLD_LAUNCH_CUH

#include "kernels/reference/native/fold/bricks.cuh"
#include "kernels/reference/native/fold/columns.cuh"
#include "kernels/reference/native/fold/general.cuh"
#include "kernels/reference/native/fold/part.h"
#include "kernels/reference/native/fold/rows.cuh"
#include "kernels/reference/native/fold/slabs.cuh"

#include <cmath>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace fold {

template <class Op> const void *first_pass_kernel(fold_kernel kernel) {
    switch (kernel) {
    case FOLD_WHOLE:
        return reinterpret_cast<const void *>(whole_kernel<Op>);
    case FOLD_ROWS:
        return reinterpret_cast<const void *>(rows_kernel<Op>);
    case FOLD_SLABS:
        return reinterpret_cast<const void *>(slabs_kernel<Op>);
    case FOLD_BRICKS:
        return reinterpret_cast<const void *>(bricks_kernel<Op>);
    case FOLD_PACKED_COLUMNS:
        return reinterpret_cast<const void *>(columns_kernel<Op, PackedReader>);
    case FOLD_SHEARED_COLUMNS:
        if constexpr (slot_count<typename Op::Input> == FOLD_SLOTS_MAX) {
            return reinterpret_cast<const void *>(columns_kernel<Op, ShearedReader>);
        } else {
            return nullptr;
        }
    case FOLD_SHIFTED_COLUMNS:
        if constexpr (sizeof(typename Op::Input) == 2) {
            return reinterpret_cast<const void *>(columns_kernel<Op, ShiftedReader>);
        } else {
            return nullptr;
        }
    case FOLD_UNALIGNED_COLUMNS:
        return reinterpret_cast<const void *>(columns_kernel<Op, UnalignedReader>);
    case FOLD_STRIDED_COLUMNS:
        return reinterpret_cast<const void *>(columns_kernel<Op, StridedReader>);
    case FOLD_GENERAL:
        return reinterpret_cast<const void *>(general_kernel<Op, false>);
    }
    return nullptr;
}

template <class Op> int occupancy(fold_kernel kernel, int threads) {
    int blocks = 0;
    (void)cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, first_pass_kernel<Op>(kernel),
                                                        threads, 0);
    return blocks > 0 ? blocks : 1;
}

template <class Op>
cudaError_t launch_pass(Op op, const assay_call *call, fold_pass pass, bool first,
                        const void *source, void *destination) {
    auto stream = static_cast<cudaStream_t>(call->stream);
    auto input = static_cast<const typename Op::Input *>(source);
    if (pass.kernel == FOLD_WHOLE && pass.splits == 1) {
        size_t bytes = pass.along.extent * sizeof *input;
        if (bytes > 0 && (reinterpret_cast<uintptr_t>(input) | bytes) % FOLD_PACKET_BYTES == 0) {
            lone_packets_kernel<<<1, pass.threads, 0, stream>>>(
                op, static_cast<const uint4 *>(source), bytes / FOLD_PACKET_BYTES - 1, destination);
        } else {
            lone_block_kernel<<<1, pass.threads, 0, stream>>>(op, input, pass.along.extent,
                                                              destination);
        }
        return cudaGetLastError();
    }
    if (pass.kernel == FOLD_WHOLE) {
        whole_kernel<<<pass.splits, pass.threads, 0, stream>>>(
            op, input, pass.along.extent, static_cast<typename Op::Total *>(call->workspace),
            static_cast<uint32_t *>(static_cast<fold_state *>(call->state)->scratch), destination);
        return cudaGetLastError();
    }
    cudaLaunchConfig_t shape = {
        dim3(pass.blocks, pass.splits), dim3(pass.threads), 0, stream, nullptr, 0};
    void *arguments[] = {&op, &source, &destination, &pass};
    return first ? cudaLaunchKernelExC(&shape, first_pass_kernel<Op>(pass.kernel), arguments)
                 : launch_later_pass(
                       shape, reinterpret_cast<const void *>(general_kernel<Op, true>), arguments);
}

inline void *element_at(const assay_tensor &tensor, int64_t offset) {
    return static_cast<char *>(tensor.data) + offset * (tensor.dtype.bits / 8);
}

template <class Op> cudaError_t launch(const assay_call *call, const fold_schedule *schedule) {
    Op op(call);
    const void *source = element_at(call->inputs[0], schedule->origin.source);
    cudaError_t error = cudaSuccess;
    for (int i = 0; i < schedule->pass_count && error == cudaSuccess; i++) {
        const fold_pass &pass = schedule->passes[i];
        void *destination = pass.final ? element_at(call->outputs[0], schedule->origin.destination)
                                       : static_cast<char *>(call->workspace) + pass.partials_at;
        error = launch_pass(op, call, pass, i == 0, source, destination);
        source = destination;
    }
    return error;
}

template <class Op> const fold_kernels *kernels_of() {
    static const fold_kernels kernels = {sizeof(typename Op::Total),
                                         !std::is_same_v<typename Op::Local, typename Op::Total>,
                                         occupancy<Op>, launch<Op>};
    return &kernels;
}

/* Element types, and the choice of kernels by dtype. Integers are held as unsigned bits, so that
 * signed and unsigned dtypes share their kernels. */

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
