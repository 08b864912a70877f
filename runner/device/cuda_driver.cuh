/* Calls that only the driver has, as CUDA 12.0 defines them. They are fetched from the driver that
 * the runtime has loaded, so that the module still loads where there is none. */
#ifndef RUNNER_DEVICE_CUDA_DRIVER_CUH
#define RUNNER_DEVICE_CUDA_DRIVER_CUH

#include "runner/device/cuda_device.cuh"

#include <cuda.h>
#include <dlfcn.h>

template <typename Function, typename... Arguments>
bool call_driver(device *self, const char *name, Arguments... arguments) {
    /* The runtime's own way to this may make a context, on whichever GPU is current. */
    static const auto fetch = reinterpret_cast<decltype(cuGetProcAddress_v2) *>(
        dlsym(dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD), "cuGetProcAddress_v2"));
    void *found = nullptr;
    bool fetched = fetch != nullptr &&
                   fetch(name, &found, 12000, CU_GET_PROC_ADDRESS_DEFAULT, nullptr) == CUDA_SUCCESS;
    CUresult result = fetched && found != nullptr
                          ? reinterpret_cast<Function *>(found)(arguments...)
                          : CUDA_ERROR_NOT_FOUND;
    if (result != CUDA_SUCCESS) {
        snprintf(self->error, DEVICE_TEXT_SIZE, "%s gave error %d", name, static_cast<int>(result));
    }
    return result == CUDA_SUCCESS;
}
#define DRIVER(name, ...) call_driver<decltype(name)>(self, #name, __VA_ARGS__)

#endif
