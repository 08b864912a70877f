/* Runs a plan with the kernels of one operation. The operation is made from the call. */
#ifndef KERNELS_NATIVE_FOLD_LAUNCH_CUH
#define KERNELS_NATIVE_FOLD_LAUNCH_CUH

#include "kernels/native/fold/columns.cuh"
#include "kernels/native/fold/general.cuh"
#include "kernels/native/fold/part.h"
#include "kernels/native/fold/rows.cuh"
#include "kernels/native/fold/slabs.cuh"

namespace fold {

template <class Op>
void launch_pass(const Op &op, const assay_call *call, const fold_pass &pass, const void *source,
                 bool of_partials, void *destination) {
    auto stream = static_cast<cudaStream_t>(call->stream);
    auto input = static_cast<const typename Op::Input *>(source);
    dim3 grid(pass.blocks, pass.splits);
    switch (pass.kernel) {
    case FOLD_WHOLE:
        whole_kernel<<<pass.splits, pass.threads, 0, stream>>>(
            op, input, pass.along.extent, pass.chunk,
            static_cast<typename Op::Total *>(call->workspace),
            static_cast<uint32_t *>(static_cast<fold_state *>(call->state)->scratch), destination);
        break;
    case FOLD_ROWS:
        rows_kernel<<<grid, pass.threads, 0, stream>>>(op, input, destination, pass);
        break;
    case FOLD_SLABS:
        slabs_kernel<<<grid, pass.threads, 0, stream>>>(op, input, destination, pass);
        break;
    case FOLD_PACKED_COLUMNS:
        columns_kernel<Op, PackedReader>
            <<<grid, pass.threads, 0, stream>>>(op, input, destination, pass);
        break;
    case FOLD_UNALIGNED_COLUMNS:
        columns_kernel<Op, UnalignedReader>
            <<<grid, pass.threads, 0, stream>>>(op, input, destination, pass);
        break;
    case FOLD_STRIDED_COLUMNS:
        columns_kernel<Op, StridedReader>
            <<<grid, pass.threads, 0, stream>>>(op, input, destination, pass);
        break;
    case FOLD_GENERAL:
        general_kernel<<<grid, pass.threads, 0, stream>>>(op, source, of_partials, destination,
                                                          pass);
        break;
    }
}

inline void *element_at(const assay_tensor &tensor, int64_t offset) {
    return static_cast<char *>(tensor.data) + offset * (tensor.dtype.bits / 8);
}

template <class Op> void launch(const assay_call *call, const fold_plan *plan) {
    Op op(call);
    const void *source = element_at(call->inputs[0], plan->origin.source);
    for (int i = 0; i < plan->pass_count; i++) {
        const fold_pass &pass = plan->passes[i];
        void *destination = pass.final ? element_at(call->outputs[0], plan->origin.destination)
                                       : static_cast<char *>(call->workspace) + pass.partials_at;
        launch_pass(op, call, pass, source, i > 0, destination);
        source = destination;
    }
}

template <class Op> const fold_kernels *kernels_of() {
    static const fold_kernels kernels = {sizeof(typename Op::Total),
                                         !std::is_same_v<typename Op::Local, typename Op::Total>,
                                         launch<Op>};
    return &kernels;
}

} // namespace fold

#endif
