/* Device memory between unmapped addresses. */
#include "runner/device/cuda_driver.cuh"

namespace {

/* The mapping alone keeps the memory, so unmapping frees it. */
bool map(device *self, CUdeviceptr at, size_t bytes) {
    CUmemAllocationProp properties = {};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    properties.location.id = self->index;
    CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle memory = 0;
    if (!DRIVER(cuMemCreate, &memory, bytes, &properties, 0)) {
        return false;
    }
    bool mapped = DRIVER(cuMemMap, at, bytes, 0, memory, 0);
    DRIVER(cuMemRelease, memory);
    if (mapped && !DRIVER(cuMemSetAccess, at, bytes, &access, 1)) {
        DRIVER(cuMemUnmap, at, bytes);
        return false;
    }
    return mapped;
}

void *allocate_fenced(device *self, size_t bytes) {
    CUdeviceptr range = 0;
    size_t reserved = FENCE_BYTES + bytes + FENCE_BYTES;
    if (!DRIVER(cuMemAddressReserve, &range, reserved, FENCE_BYTES, 0, 0)) {
        return nullptr;
    }
    if (!map(self, range + FENCE_BYTES, bytes)) {
        DRIVER(cuMemAddressFree, range, reserved);
        return nullptr;
    }
    return reinterpret_cast<void *>(range + FENCE_BYTES); // NOLINT(performance-no-int-to-ptr)
}

/* Unlike cudaFree, unmapping does not wait for the work that uses the memory. */
void release_fenced(device *self, void *block, size_t bytes) {
    auto at = reinterpret_cast<CUdeviceptr>(block);
    if (self->wait(self) && DRIVER(cuMemUnmap, at, bytes)) {
        DRIVER(cuMemAddressFree, at - FENCE_BYTES, FENCE_BYTES + bytes + FENCE_BYTES);
    }
}

} // namespace

void add_fence_methods(device *self) {
    self->allocate_fenced = allocate_fenced;
    self->release_fenced = release_fenced;
}
