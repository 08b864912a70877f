#include "kernels/adapters/eigen/argmax/adapter.hpp"
#include "kernels/common/cuda_status.h"

/* Eigen gives each result to one GPU thread, so a long line would hold the device for seconds. */
static assay_status supports(assay_call *call) {
    constexpr int64_t line_max = 1 << 20;
    if (assay_element_count(&call->inputs[0]) > line_max * assay_element_count(&call->outputs[0])) {
        return assay_explain(call, ASSAY_UNSUPPORTED, "scans a line with one thread: too long");
    }
    return adapter::supports(call);
}

static assay_status run(assay_call *call) {
    auto stream = static_cast<cudaStream_t>(call->stream);
    Eigen::GpuStreamDevice queue(&stream);
    adapter::evaluate(call, Eigen::GpuDevice(&queue));
    return launch_status(call);
}

TARGET_PART(argmax) = adapter::part(supports, run);
