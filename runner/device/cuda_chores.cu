/* The CUDA device's methods that paint, invert, copy and checksum memory. A call has dozens of
 * these, most of them tiny, and a launch costs more than any. So small ones wait until the stream
 * is next used, and one block then does them in order. */
#include "runner/device/cuda_device.cuh"

#include <algorithm>
#include <cstring>

namespace {

constexpr unsigned block_threads = 512;
constexpr size_t small_bytes = 64 << 10;

/* Shares a run of bytes among the grid, as ragged ends around aligned 16-byte words. */
template <typename OnByte, typename OnWord>
__device__ void share(const chore &job, OnByte on_byte, OnWord on_word) {
    size_t head = min(size_t{job.size}, -reinterpret_cast<uintptr_t>(job.at) % sizeof(uint4));
    size_t words = (job.size - head) / sizeof(uint4);
    size_t tail = head + words * sizeof(uint4);
    size_t thread = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (thread < head) {
        on_byte(job.at[thread], thread);
    }
    if (tail + thread < job.size) {
        on_byte(job.at[tail + thread], tail + thread);
    }
    auto *aligned = reinterpret_cast<uint4 *>(job.at + head);
    for (size_t i = thread; i < words; i += size_t{gridDim.x} * blockDim.x) {
        on_word(aligned[i], head + i * sizeof(uint4));
    }
}

__device__ void do_paint(const chore &job) {
    uint4 repeated = job.repeated;
    share(
        job,
        [&](unsigned char &byte, size_t) {
            unsigned place = reinterpret_cast<uintptr_t>(&byte) % PATTERN_SIZE;
            unsigned low = place < 4 ? repeated.x : repeated.y;
            unsigned high = place < 12 ? repeated.z : repeated.w;
            byte = static_cast<unsigned char>((place < 8 ? low : high) >> (place % 4 * 8));
        },
        [&](uint4 &word, size_t) { word = repeated; });
}

__device__ void do_invert(const chore &job) {
    share(
        job, [](unsigned char &byte, size_t) { byte = ~byte; },
        [](uint4 &word, size_t) {
            uint4 old = word;
            word = {~old.x, ~old.y, ~old.z, ~old.w};
        });
}

__device__ void do_copy(const chore &job) {
    share(
        job, [&](unsigned char &byte, size_t place) { byte = job.from[place]; },
        [&](uint4 &word, size_t place) {
            uint4 gathered;
            memcpy(&gathered, job.from + place, sizeof gathered);
            word = gathered;
        });
}

/* One-to-one in `value`, so that no change to a single word leaves the sum as it was. */
__device__ unsigned long long scramble(unsigned long long value, size_t place) {
    value = (value + place * 0x9E3779B97F4A7C15ULL) * 0xD6E8FEB86659FD93ULL;
    return (value ^ value >> 32) * 0xD6E8FEB86659FD93ULL;
}

__device__ void do_checksum(const chore &job, unsigned long long *sum) {
    unsigned long long total = 0;
    share(
        job, [&](unsigned char &byte, size_t place) { total += scramble(byte, place); },
        [&](uint4 &word, size_t place) {
            ulonglong2 halves = reinterpret_cast<const ulonglong2 &>(word);
            total += scramble(halves.x, place) + scramble(halves.y, place + 8);
        });
    for (int distance = warpSize / 2; distance > 0; distance /= 2) {
        total += __shfl_xor_sync(~0U, total, distance);
    }
    if (threadIdx.x % warpSize == 0 && total != 0) {
        atomicAdd(sum, total);
    }
}

/* Several chores come with one block, and several blocks with one chore. */
__global__ void __launch_bounds__(block_threads)
    chores_kernel(const __grid_constant__ chore_list list, unsigned long long *sum) {
    for (unsigned i = 0; i < list.count; i++) {
        const chore &job = list.jobs[i];
        if (job.kind == CHORE_PAINT) {
            do_paint(job);
        } else if (job.kind == CHORE_INVERT) {
            do_invert(job);
        } else if (job.kind == CHORE_COPY) {
            do_copy(job);
        } else if (job.kind == CHORE_CHECKSUM) {
            do_checksum(job, sum);
        } else if (threadIdx.x == 0) {
            *reinterpret_cast<unsigned long long *>(job.at) = atomicExch(sum, 0ULL);
        }
        __syncthreads();
    }
}

void launch(device *self, unsigned blocks) {
    cuda_device *gpu = cuda_of(self);
    if (gpu->chores.count > 0) {
        chores_kernel<<<blocks, block_threads, 0, static_cast<cudaStream_t>(self->stream)>>>(
            gpu->chores, &gpu->words->checksum);
    }
    gpu->chores.count = 0;
}

bool add(device *self, chore_kind kind, const void *at, size_t bytes, chore job = {}) {
    chore_list &list = cuda_of(self)->chores;
    bool large = bytes > small_bytes;
    if (large || list.count == CHORES_MAX) {
        launch(self, 1);
    }
    job.kind = kind;
    job.at = static_cast<unsigned char *>(const_cast<void *>(at));
    job.size = bytes;
    list.jobs[list.count] = job;
    list.count += bytes > 0;
    if (large) {
        launch(self, std::min<size_t>(bytes / (sizeof(uint4) * block_threads),
                                      size_t{16} * self->facts.processors));
    }
    return launched(self);
}

bool paint(device *self, void *to, size_t bytes, const pattern *repeated) {
    chore job = {};
    memcpy(&job.repeated, repeated->bytes, sizeof job.repeated);
    return add(self, CHORE_PAINT, to, bytes, job);
}

bool invert(device *self, void *at, size_t bytes) {
    return add(self, CHORE_INVERT, at, bytes);
}

bool copy(device *self, void *to, const void *from, size_t bytes) {
    if (bytes > small_bytes) {
        return succeeded(self->error,
                         cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_of(self)));
    }
    chore job = {};
    job.from = static_cast<const unsigned char *>(from);
    return add(self, CHORE_COPY, to, bytes, job);
}

bool add_checksum(device *self, const void *from, size_t bytes) {
    return add(self, CHORE_CHECKSUM, from, bytes);
}

bool store_checksum(device *self, uint64_t *to) {
    return add(self, CHORE_STORE_CHECKSUM, to, sizeof *to);
}

bool submit(device *self) {
    launch(self, 1);
    return launched(self);
}

} // namespace

cudaStream_t stream_of(device *self) {
    launch(self, 1);
    return static_cast<cudaStream_t>(self->stream);
}

void add_chore_methods(device *self) {
    self->paint = paint;
    self->invert = invert;
    self->copy = copy;
    self->add_checksum = add_checksum;
    self->store_checksum = store_checksum;
    self->submit = submit;
}
