/* Kernels that follow one another on a stream with no gap. */
#ifndef KERNELS_REFERENCE_NATIVE_PASSES_CUH
#define KERNELS_REFERENCE_NATIVE_PASSES_CUH

#include <cuda_runtime.h>

/* From sm_90 a pass may start while the one before it still runs, which hides its launch. It
 * starts once every block of that one has allowed it, and must wait before it reads their results.
 */
__device__ inline void allow_next_pass() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

__device__ inline void await_earlier_pass() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" : : : "memory");
#endif
}

/* Starts early only if the code has the instruction that waits: PTX for an older device does not.
 */
inline cudaError_t launch_later_pass(cudaLaunchConfig_t shape, const void *kernel,
                                     void **arguments) {
    cudaFuncAttributes compiled = {};
    cudaError_t error = cudaFuncGetAttributes(&compiled, kernel);
    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    shape.attrs = &early;
    shape.numAttrs = compiled.ptxVersion >= 90 ? 1 : 0;
    return error == cudaSuccess ? cudaLaunchKernelExC(&shape, kernel, arguments) : error;
}

#endif
