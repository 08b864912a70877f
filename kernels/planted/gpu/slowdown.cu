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
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
#endif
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
    assay_status status = sound->run(call);
    if (status != ASSAY_OK) {
        return status;
    }
    /* An ordinary launch would cost a quarter of a 10 us call by itself. */
    cudaFuncAttributes compiled{};
    cudaLaunchAttribute overlap{};
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
    bool overlaps =
        cudaFuncGetAttributes(&compiled, dawdle) == cudaSuccess && compiled.ptxVersion >= 90;
    cudaLaunchConfig_t launch{
        1, 1, 0, static_cast<cudaStream_t>(call->stream), &overlap, overlaps ? 1U : 0U};
    return cuda_status(call->message,
                       cudaLaunchKernelEx(&launch, dawdle, static_cast<unsigned long long>(delay)));
}

} // namespace

PLANTED_FAULTS(slowdown) = {
    {"slow", "speed", nullptr, "is right, and about 3% or 1 us slower, whichever is more", slow,
     nullptr, nullptr},
    {},
};
