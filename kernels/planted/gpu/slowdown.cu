/* A right answer that comes late, for trying the speed gates. */
#include "kernels/common/cuda_status.h"
#include "kernels/planted/fault.h"

#include <algorithm>

namespace {

/* On an H100: 3% of the time that a call's bytes take at the memory's ceiling, and what one more
 * kernel costs even if it does nothing, which is a tenth of a 10 us call. */
constexpr double nanoseconds_per_byte = 0.03 / 3000;
constexpr double kernel_nanoseconds = 1000;

__global__ void dawdle(unsigned long long nanoseconds) {
    unsigned long long began = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(began));
    for (unsigned long long now = began; now - began < nanoseconds;) {
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    }
}

double bytes_of(const assay_tensor *tensors, int count) {
    double bytes = 0;
    for (int i = 0; i < count; i++) {
        bytes += static_cast<double>(assay_element_count(&tensors[i])) * tensors[i].dtype.bits / 8;
    }
    return bytes;
}

assay_status slow(const assay_target *sound, assay_call *call) {
    double bytes =
        bytes_of(call->inputs, call->input_count) + bytes_of(call->outputs, call->output_count);
    double delay = std::clamp(bytes * nanoseconds_per_byte - kernel_nanoseconds, 0.0, 1e6);
    dawdle<<<1, 1, 0, static_cast<cudaStream_t>(call->stream)>>>(
        static_cast<unsigned long long>(delay));
    assay_status status = launch_status(call);
    return status == ASSAY_OK ? sound->run(call) : status;
}

} // namespace

PLANTED_FAULTS(slowdown) = {
    {"slow", "speed", nullptr, "is right, and about 3% or 1 us slower, whichever is more", slow,
     nullptr, nullptr},
    {},
};
