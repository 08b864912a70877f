/* Finds, opens and closes CUDA devices. */
#include "runner/device/cuda_device.cuh"

#include <assay/target.h>

namespace {

/* What contexts and the timing buffers take of an otherwise idle device. */
constexpr size_t reserve_bytes = size_t{2} << 30;

gpu_presence count_devices(int *devices, char *error) {
    int driver = 0;
    cudaError_t result = cudaGetDeviceCount(devices);
    if (succeeded(error, result)) {
        return *devices > 0 ? GPU_USABLE : GPU_NONE_VISIBLE;
    }
    *devices = 0;
    (void)cudaDriverGetVersion(&driver);
    if (result == cudaErrorStubLibrary || (driver == 0 && result == cudaErrorInsufficientDriver)) {
        snprintf(error, DEVICE_TEXT_SIZE, "no NVIDIA driver is installed");
        return GPU_NO_DRIVER;
    }
    if (result == cudaErrorInsufficientDriver) {
        snprintf(error, DEVICE_TEXT_SIZE,
                 "the driver supports CUDA %d.%d and this assay was built with CUDA %d.%d; upgrade "
                 "the driver, or build assay with a CUDA %d toolkit",
                 driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000,
                 CUDART_VERSION % 1000 / 10, driver / 1000);
    }
    return result == cudaErrorNoDevice ? GPU_NONE_VISIBLE : GPU_UNUSABLE;
}

/* An instance under MIG sets none of its cache aside, and may say so. */
bool unpin_cache(device *self) {
    cudaError_t result = cudaCtxResetPersistingL2Cache();
    return succeeded(self->error, result) || result == cudaErrorNotSupported;
}

bool describe(cuda_device *gpu) {
    cudaDeviceProp properties;
    device_facts &facts = gpu->facts;
    int kilohertz = 0;
    int memory_kilohertz = 0;
    if (!succeeded(gpu->error, cudaGetDeviceProperties(&properties, gpu->index)) ||
        !succeeded(gpu->error,
                   cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, gpu->index)) ||
        !succeeded(gpu->error, cudaDeviceGetAttribute(&memory_kilohertz, cudaDevAttrMemoryClockRate,
                                                      gpu->index)) ||
        !succeeded(gpu->error, cudaDriverGetVersion(&facts.driver_version))) {
        return false;
    }
    gpu->rated_gigahertz = 1e-6F * static_cast<float>(kilohertz);
    snprintf(facts.name, sizeof facts.name, "%s", properties.name);
    snprintf(facts.architecture, sizeof facts.architecture, "sm_%d%d", properties.major,
             properties.minor);
    int used = snprintf(facts.uuid, sizeof facts.uuid, "GPU");
    for (int i = 0; i < 16; i++) {
        bool starts_group = i == 0 || i == 4 || i == 6 || i == 8 || i == 10;
        used +=
            snprintf(facts.uuid + used, sizeof facts.uuid - used, "%s%02x", starts_group ? "-" : "",
                     static_cast<unsigned char>(properties.uuid.bytes[i]));
    }
    facts.processors = properties.multiProcessorCount;
    gpu->resident_threads = facts.processors * properties.maxThreadsPerMultiProcessor;
    facts.rated_bandwidth = 2e3 * memory_kilohertz * properties.memoryBusWidth / 8;
    facts.runtime_version = CUDART_VERSION;
    facts.memory_bytes = properties.totalGlobalMem;
    facts.usable_bytes = facts.memory_bytes > 2 * reserve_bytes ? facts.memory_bytes - reserve_bytes
                                                                : facts.memory_bytes / 2;
    facts.cache_bytes = static_cast<size_t>(properties.l2CacheSize);
    gpu->unpin_cache = properties.persistingL2CacheMaxSize > 0 ? unpin_cache : nullptr;
    return true;
}

bool acquire(cuda_device *gpu) {
    cudaStream_t stream = nullptr;
    char *error = gpu->error;
    int urgent = 0; /* lower numbers go first */
    bool acquired =
        note_earlier_streams(gpu) && succeeded(error, cudaSetDevice(gpu->index)) &&
        succeeded(error, cudaDeviceGetStreamPriorityRange(nullptr, &urgent)) &&
        succeeded(error, cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, urgent)) &&
        succeeded(error, cudaStreamCreateWithPriority(&gpu->crowd_stream, cudaStreamNonBlocking,
                                                      urgent + 1)) &&
        succeeded(error, cudaStreamGetId(gpu->crowd_stream, &gpu->last_stream)) &&
        succeeded(error, cudaEventCreateWithFlags(&gpu->crowd_due, cudaEventDisableTiming)) &&
        succeeded(error, cudaEventCreate(&gpu->started)) &&
        succeeded(error, cudaEventCreate(&gpu->stopped)) &&
        succeeded(error, cudaMalloc(&gpu->words, sizeof *gpu->words)) &&
        succeeded(error, cudaMemsetAsync(gpu->words, 0, sizeof *gpu->words, stream)) &&
        succeeded(error, cudaHostAlloc(&gpu->staging, STAGING_TOTAL, cudaHostAllocDefault)) &&
        succeeded(error, cudaHostAlloc(&gpu->shared, sizeof *gpu->shared, cudaHostAllocMapped));
    gpu->stream = stream;
    if (acquired) {
        *gpu->shared = gate{};
    }
    return acquired;
}

/* A kernel that is loaded on first use waits for a held stream, and so would open the traps. This
 * also shows a GPU that the build has no code for, before a case is blamed. */
bool load_kernels(cuda_device *gpu) {
    return gpu->hold(gpu, 0) && gpu->store_checksum(gpu, static_cast<uint64_t *>(gpu->staging)) &&
           gpu->wait(gpu) && prepare_crowd(gpu) && gpu->wait(gpu);
}

bool run_routine(device *self, const char *name, const device_tensor *tensors, void *arguments) {
    const struct {
        const char *name;
        bool (*run)(device *, const device_tensor *, void *);
    } routines[] = {{"units", check_units},
                    {"open_peer", open_peer},
                    {"close_peer", close_peer},
                    {"screen_fill", screen_fill},
                    {"screen_measure", screen_measure}};
    for (const auto &routine : routines) {
        if (strcmp(routine.name, name) == 0) {
            return routine.run(self, tensors, arguments);
        }
    }
    snprintf(self->error, DEVICE_TEXT_SIZE, "the CUDA module has no routine %s", name);
    return false;
}

/* The context, and all that is in it, goes with the process. */
void close_device(device *self) {
    delete cuda_of(self);
}

device *open_device(int index, char *error) {
    auto *gpu = new cuda_device{};
    gpu->kind = ASSAY_CUDA;
    gpu->index = index;
    gpu->close = close_device;
    gpu->run_routine = run_routine;
    add_memory_methods(gpu);
    add_chore_methods(gpu);
    add_clock_methods(gpu);
    add_fence_methods(gpu);
    add_capture_methods(gpu);
    if (describe(gpu) && acquire(gpu) && load_kernels(gpu)) {
        return gpu;
    }
    snprintf(error, DEVICE_TEXT_SIZE, "%s", gpu->error);
    delete gpu;
    return nullptr;
}

} // namespace

extern "C" __attribute__((visibility("default")))
const cuda_module assay_cuda_module = {count_devices, open_device};
