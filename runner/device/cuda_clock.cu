/* The CUDA device's methods that order and time work. */
#include "runner/device/cuda_device.cuh"

#include <algorithm>

namespace {

constexpr unsigned long long linger_nanoseconds = 20000;

constexpr int crowd_block_threads = 512;
constexpr int crowd_waves = 32;
constexpr long long crowd_wave_cycles = 16000;
constexpr int jostle_steps = 256;

__device__ unsigned long long nanoseconds() {
    unsigned long long now = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

/* The limit matters: a callee that synchronises, or a kernel that is loaded on first use, waits for
 * this kernel while it waits for them. After the gate opens it lingers, which lets work that was
 * put on the wrong stream run first, and counts cycles meanwhile to learn the clock's real speed.
 */
__global__ void hold_kernel(volatile gate *shared, unsigned number, unsigned long long limit) {
    unsigned long long began = nanoseconds();
    bool expired = false;
    while (shared->opened != number && !expired) {
        expired = nanoseconds() - began > limit;
    }
    long long first_cycle = clock64();
    began = nanoseconds();
    unsigned long long passed = 0;
    while (passed < linger_nanoseconds) {
        passed = nanoseconds() - began;
    }
    shared->gigahertz = static_cast<float>(clock64() - first_cycle) / static_cast<float>(passed);
    shared->expired = expired;
}

bool hold(device *self, double seconds) {
    cuda_device *gpu = cuda_of(self);
    hold_kernel<<<1, 1, 0, stream_of(self)>>>(gpu->shared, ++gpu->holds,
                                              static_cast<unsigned long long>(seconds * 1e9));
    return launched(self);
}

void let_go(device *self) {
    __atomic_store_n(&cuda_of(self)->shared->opened, cuda_of(self)->holds, __ATOMIC_SEQ_CST);
}

/* A multiprocessor has four schedulers, each with every fourth warp. This keeps three of them busy,
 * so a kernel's warps on the fourth run far ahead of the rest, and a missing barrier shows. Which
 * one is spared varies with the multiprocessor and the call. */
__device__ void jostle(const volatile bool *over, unsigned number, unsigned long long *sink) {
    unsigned slot = 0;
    unsigned processor = 0;
    asm volatile("mov.u32 %0, %%warpid;" : "=r"(slot));
    asm volatile("mov.u32 %0, %%smid;" : "=r"(processor));
    if ((slot + processor + number) % 4 == 0) {
        return;
    }
    auto seed = static_cast<float>(threadIdx.x);
    float chains[4] = {seed, seed + 1, seed + 2, seed + 3};
    for (long long began = clock64(); !*over && clock64() - began < crowd_wave_cycles;) {
#pragma unroll
        for (int i = 0; i < jostle_steps; i++) {
            chains[i % 4] = fmaf(chains[i % 4], chains[i % 4], 1);
        }
    }
    /* Never true, but the compiler must keep the arithmetic to find out. */
    if (chains[0] + chains[1] + chains[2] + chains[3] == 4.5F) {
        atomicAdd(sink, 1ULL);
    }
}

/* Fills the device with wave after wave of useless blocks. Between waves, the blocks of our stream
 * go first, since its priority is higher, and the next wave goes before those of an ordinary
 * stream. The last wave leaves by degrees, which draws apart the kernels that have been waiting. */
__global__ void __launch_bounds__(crowd_block_threads)
    crowd_kernel(device_words *plain, unsigned number) {
    __shared__ volatile bool over;
    volatile device_words *words = plain;
    if (threadIdx.x == 0) {
        over = words->dispersed == number;
        /* Stores to one word queue up, and thousands of blocks come here. */
        if (!over && words->gathered != number) {
            words->gathered = number;
        }
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        unsigned rank = gridDim.x - blockIdx.x;
        bool is_last = rank <= gridDim.x / crowd_waves;
        long long cycles =
            crowd_wave_cycles * (is_last ? 1 + 4 * (31 - __clz(static_cast<int>(rank))) : 1);
        for (long long began = clock64(); !over && clock64() - began < cycles;) {
            over = words->dispersed == number;
        }
    } else if (threadIdx.x >= warpSize) {
        jostle(&over, number, &plain->sink);
    }
    __syncthreads();
}

__global__ void await_crowd_kernel(const volatile device_words *words, unsigned number) {
    for (long long began = clock64();
         words->gathered != number && clock64() - began < 16 * crowd_wave_cycles;) {
    }
}

__global__ void disperse_kernel(device_words *words, unsigned number) {
    words->dispersed = number;
}

bool crowd(device *self, bool on) {
    cuda_device *gpu = cuda_of(self);
    if (!on) {
        disperse_kernel<<<1, 1, 0, stream_of(self)>>>(gpu->words, gpu->crowds);
        return launched(self);
    }
    if (!succeeded(self->error, cudaEventRecord(gpu->crowd_due, stream_of(self))) ||
        !succeeded(self->error, cudaStreamWaitEvent(gpu->crowd_stream, gpu->crowd_due))) {
        return false;
    }
    int blocks = crowd_waves * (gpu->resident_threads / crowd_block_threads);
    crowd_kernel<<<blocks, crowd_block_threads, 0, gpu->crowd_stream>>>(gpu->words, ++gpu->crowds);
    await_crowd_kernel<<<1, 1, 0, stream_of(self)>>>(gpu->words, gpu->crowds);
    return launched(self);
}

bool wait(device *self) {
    return self->submit(self) && succeeded(self->error, cudaDeviceSynchronize());
}

bool start(device *self) {
    return succeeded(self->error, cudaEventRecord(cuda_of(self)->started, stream_of(self)));
}

bool stop(device *self) {
    return succeeded(self->error, cudaEventRecord(cuda_of(self)->stopped, stream_of(self)));
}

bool elapsed(device *self, device_interval *measured) {
    cuda_device *gpu = cuda_of(self);
    float milliseconds = 0;
    if (!succeeded(self->error, cudaEventSynchronize(gpu->stopped)) ||
        !succeeded(self->error, cudaEventElapsedTime(&milliseconds, gpu->started, gpu->stopped))) {
        return false;
    }
    const volatile gate *shared = gpu->shared;
    measured->seconds = std::max(1e-3 * milliseconds, 1e-9);
    measured->clock_share = gpu->rated_gigahertz > 0 ? shared->gigahertz / gpu->rated_gigahertz : 1;
    measured->hold_expired = shared->expired != 0;
    return true;
}

} // namespace

/* The crowd is only loaded. Its flag races on purpose, and compute-sanitizer would tell the
 * target's first case so. */
bool prepare_crowd(device *self) {
    cudaFuncAttributes ignored;
    /* A kernel can join others on a multiprocessor only if it is set up for enough shared memory.
     */
    return succeeded(self->error, cudaFuncSetAttribute(
                                      crowd_kernel, cudaFuncAttributePreferredSharedMemoryCarveout,
                                      cudaSharedmemCarveoutMaxShared)) &&
           succeeded(self->error, cudaFuncGetAttributes(&ignored, crowd_kernel)) &&
           succeeded(self->error, cudaFuncGetAttributes(&ignored, await_crowd_kernel)) &&
           crowd(self, false);
}

void add_clock_methods(device *self) {
    self->hold = hold;
    self->let_go = let_go;
    self->crowd = crowd;
    self->wait = wait;
    self->start = start;
    self->stop = stop;
    self->elapsed = elapsed;
}
