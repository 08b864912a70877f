#include "kernels/adapters/eigen/argmax/adapter.hpp"

static assay_status run(assay_call *call) {
    adapter::evaluate(call, Eigen::DefaultDevice());
    return ASSAY_OK;
}

TARGET_PART(argmax) = adapter::part(adapter::supports, run);
