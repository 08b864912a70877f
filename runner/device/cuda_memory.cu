/* The CUDA device's methods that allocate memory and move it in bulk. */
#include "runner/device/cuda_device.cuh"

#include <algorithm>

namespace {

constexpr unsigned block_threads = 512;
constexpr unsigned loads_in_flight = 4;

__global__ void __launch_bounds__(block_threads)
    read_kernel(const uint4 *__restrict__ words, size_t count, unsigned long long *sink) {
    size_t first = size_t{blockIdx.x} * loads_in_flight * block_threads + threadIdx.x;
    uint4 loaded[loads_in_flight];
#pragma unroll
    for (unsigned i = 0; i < loads_in_flight; i++) {
        size_t place = first + size_t{block_threads} * i;
        loaded[i] = place < count ? words[place] : uint4{};
    }
    unsigned seen = 0;
#pragma unroll
    for (const uint4 &word : loaded) {
        seen += word.x ^ word.y ^ word.z ^ word.w;
    }
    /* Almost never true, but the compiler must keep the loads to find out. */
    if (seen == 0x6A09E667U) {
        atomicAdd(sink, 1ULL);
    }
}

void *allocate(device *self, size_t bytes) {
    void *block = nullptr;
    return succeeded(self->error, cudaMalloc(&block, std::max<size_t>(bytes, 1))) ? block : nullptr;
}

void release(device *self, void *block) {
    self->submit(self);
    succeeded(self->error, cudaFree(block));
}

bool queue_copy(device *self, void *to, const void *from, size_t bytes) {
    return succeeded(self->error,
                     cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_of(self)));
}

bool transfer(device *self, void *to, const void *from, size_t bytes) {
    return queue_copy(self, to, from, bytes) &&
           succeeded(self->error, cudaStreamSynchronize(stream_of(self)));
}

/* CUDA has read pageable memory by the time that it returns, and pinned memory only later. */
bool upload(device *self, void *to, const void *from, size_t bytes) {
    auto offset = reinterpret_cast<uintptr_t>(from) - reinterpret_cast<uintptr_t>(self->staging);
    return (offset < STAGING_TOTAL ? transfer : queue_copy)(self, to, from, bytes);
}

bool exercise(device *self, traffic kind, void *block, size_t bytes) {
    if (kind == TRAFFIC_COPY) {
        return queue_copy(self, static_cast<char *>(block) + bytes / 2, block, bytes / 2);
    }
    if (kind == TRAFFIC_WRITE) {
        return succeeded(self->error, cudaMemsetAsync(block, 0x35, bytes, stream_of(self)));
    }
    size_t words = bytes / sizeof(uint4);
    auto blocks = static_cast<unsigned>(words / (size_t{loads_in_flight} * block_threads) + 1);
    read_kernel<<<blocks, block_threads, 0, stream_of(self)>>>(static_cast<const uint4 *>(block),
                                                               words, &cuda_of(self)->words->sink);
    return launched(self);
}

} // namespace

void add_memory_methods(device *self) {
    self->allocate = allocate;
    self->release = release;
    self->upload = upload;
    self->download = transfer;
    self->exercise = exercise;
}
