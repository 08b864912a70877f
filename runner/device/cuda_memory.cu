/* The CUDA device's methods that move, paint and check memory. */
#include "runner/device/cuda_device.cuh"

#include <algorithm>
#include <cstring>

namespace {

constexpr unsigned block_threads = 512;
constexpr unsigned loads_in_flight = 4;

/* Any run of bytes, as ragged ends around aligned 16-byte words. */
struct region {
    unsigned char *bytes;
    size_t size;
    size_t head;
    size_t words;

    region(const void *at, size_t count)
        : bytes(static_cast<unsigned char *>(const_cast<void *>(at))), size(count),
          head(std::min(count, -reinterpret_cast<uintptr_t>(at) % sizeof(uint4))),
          words((count - head) / sizeof(uint4)) {
    }

    template <typename OnByte, typename OnWord>
    __device__ void share(OnByte on_byte, OnWord on_word) const {
        size_t thread = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
        size_t tail = head + words * sizeof(uint4);
        if (thread < head) {
            on_byte(bytes[thread], thread);
        }
        if (tail + thread < size) {
            on_byte(bytes[tail + thread], tail + thread);
        }
        auto *aligned = reinterpret_cast<uint4 *>(bytes + head);
        for (size_t i = thread; i < words; i += size_t{gridDim.x} * blockDim.x) {
            on_word(aligned[i], head + i * sizeof(uint4));
        }
    }
};

unsigned blocks_for(const device *self, size_t bytes) {
    size_t wanted = bytes / (sizeof(uint4) * block_threads) + 1;
    return static_cast<unsigned>(std::min<size_t>(wanted, size_t{16} * self->facts.processors));
}

__global__ void paint_kernel(region to, uint4 repeated) {
    to.share(
        [&](unsigned char &byte, size_t) {
            unsigned place = reinterpret_cast<uintptr_t>(&byte) % PATTERN_SIZE;
            unsigned low = place < 4 ? repeated.x : repeated.y;
            unsigned high = place < 12 ? repeated.z : repeated.w;
            byte = static_cast<unsigned char>((place < 8 ? low : high) >> (place % 4 * 8));
        },
        [&](uint4 &word, size_t) { word = repeated; });
}

__global__ void invert_kernel(region at) {
    at.share([](unsigned char &byte, size_t) { byte = ~byte; },
             [](uint4 &word, size_t) {
                 uint4 old = word;
                 word = {~old.x, ~old.y, ~old.z, ~old.w};
             });
}

/* One-to-one in `value`, so that no change to a single word leaves the sum as it was. */
__device__ unsigned long long scramble(unsigned long long value, size_t place) {
    value = (value + place * 0x9E3779B97F4A7C15ULL) * 0xD6E8FEB86659FD93ULL;
    return (value ^ value >> 32) * 0xD6E8FEB86659FD93ULL;
}

__global__ void checksum_kernel(region from, unsigned long long *sum) {
    unsigned long long total = 0;
    from.share([&](unsigned char &byte, size_t place) { total += scramble(byte, place); },
               [&](uint4 &word, size_t place) {
                   ulonglong2 halves = reinterpret_cast<const ulonglong2 &>(word);
                   total += scramble(halves.x, place) + scramble(halves.y, place + 8);
               });
    for (int distance = warpSize / 2; distance > 0; distance /= 2) {
        total += __shfl_xor_sync(~0U, total, distance);
    }
    if (threadIdx.x % warpSize == 0) {
        atomicAdd(sum, total);
    }
}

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
    succeeded(self->error, cudaFree(block));
}

bool copy(device *self, void *to, const void *from, size_t bytes) {
    return succeeded(self->error,
                     cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_of(self)));
}

bool transfer(device *self, void *to, const void *from, size_t bytes) {
    return copy(self, to, from, bytes) &&
           succeeded(self->error, cudaStreamSynchronize(stream_of(self)));
}

/* CUDA has read pageable memory by the time that it returns, and pinned memory only later. */
bool upload(device *self, void *to, const void *from, size_t bytes) {
    auto offset = reinterpret_cast<uintptr_t>(from) - reinterpret_cast<uintptr_t>(self->staging);
    return (offset < STAGING_SIZE ? transfer : copy)(self, to, from, bytes);
}

bool add_checksum(device *self, const void *from, size_t bytes) {
    checksum_kernel<<<blocks_for(self, bytes), block_threads, 0, stream_of(self)>>>(
        {from, bytes}, &cuda_of(self)->words->checksum);
    return launched(self);
}

bool take_checksum(device *self, uint64_t *sum) {
    cuda_device *gpu = cuda_of(self);
    unsigned long long *total = &gpu->words->checksum;
    bool done = copy(self, &gpu->shared->checksum, total, sizeof *total) &&
                succeeded(self->error, cudaMemsetAsync(total, 0, sizeof *total, stream_of(self))) &&
                succeeded(self->error, cudaStreamSynchronize(stream_of(self)));
    *sum = gpu->shared->checksum;
    return done;
}

bool paint(device *self, void *to, size_t bytes, const pattern *repeated) {
    uint4 word;
    memcpy(&word, repeated->bytes, sizeof word);
    paint_kernel<<<blocks_for(self, bytes), block_threads, 0, stream_of(self)>>>({to, bytes}, word);
    return launched(self);
}

bool invert(device *self, void *at, size_t bytes) {
    invert_kernel<<<blocks_for(self, bytes), block_threads, 0, stream_of(self)>>>({at, bytes});
    return launched(self);
}

bool exercise(device *self, traffic kind, void *block, size_t bytes) {
    if (kind == TRAFFIC_COPY) {
        return copy(self, static_cast<char *>(block) + bytes / 2, block, bytes / 2);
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
    self->take_checksum = take_checksum;
    self->add_checksum = add_checksum;
    self->copy = copy;
    self->paint = paint;
    self->invert = invert;
    self->exercise = exercise;
}
