/* Faults that leave the CUDA context unusable or busy. */
#include "kernels/common/cuda_status.h"
#include "kernels/planted/fault.h"

namespace {

/* A few seconds at any clock: the GPU may be shared. */
constexpr long long hang_cycles = 6'000'000'000;

__global__ void store(int *place) {
    *place = 1;
}

__global__ void spin() {
    for (long long began = clock64(); clock64() - began < hang_cycles;) {
    }
}

assay_status illegal_address(const assay_target *, assay_call *call) {
    store<<<1, 1, 0, static_cast<cudaStream_t>(call->stream)>>>(nullptr);
    return launch_status(call);
}

assay_status hang(const assay_target *, assay_call *call) {
    spin<<<1, 1, 0, static_cast<cudaStream_t>(call->stream)>>>();
    return launch_status(call);
}

} // namespace

PLANTED_FAULTS(device_process) = {
    {"illegal-address", "process", nullptr, "stores through a null pointer in a kernel",
     illegal_address},
    {"hang", "process", nullptr, "spins in a kernel for seconds and writes nothing", hang},
    {},
};
