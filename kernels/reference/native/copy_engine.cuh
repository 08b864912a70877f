/* Moves of whole vectors between global and shared memory, which from sm_90 on cost one thread one
 * instruction, and no registers. */
#ifndef KERNELS_REFERENCE_NATIVE_COPY_ENGINE_CUH
#define KERNELS_REFERENCE_NATIVE_COPY_ENGINE_CUH

#include "kernels/reference/native/spin.cuh"

#include <cstdint>

#if __CUDA_ARCH__ >= 900
__device__ inline unsigned shared_address(const void *at) {
    return static_cast<unsigned>(__cvta_generic_to_shared(at));
}

/* Orders this thread's writes to shared memory before the engine's next use of it. */
__device__ inline void publish_to_engine() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

/* In shared memory. A phase ends when `parts` arrivals have come, and the next then begins. */
struct phase_barrier {
    uint64_t word;

    __device__ void prepare(unsigned parts = 1) {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(this)),
                     "r"(parts)
                     : "memory");
        publish_to_engine();
    }

    __device__ void arrive() {
        asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared_address(this))
                     : "memory");
    }

    /* Phases are numbered from 0. */
    __device__ void await(unsigned phase) const {
        spin_until([&] {
            unsigned arrived = 0;
            asm volatile("{.reg .pred done;\n"
                         "mbarrier.try_wait.parity.shared::cta.b64 done, [%1], %2;\n"
                         "selp.u32 %0, 1, 0, done;}"
                         : "=r"(arrived)
                         : "r"(shared_address(this)), "r"(phase % 2)
                         : "memory");
            return arrived != 0;
        });
    }
};

/* Each load that it starts is one arrival, which comes with the last byte. */
struct bulk_loader : phase_barrier {
    __device__ void start(void *to, const void *from, unsigned bytes) {
        asm volatile(
            "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(this)),
            "r"(bytes)
            : "memory");
        if (bytes > 0) {
            asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes "
                         "[%0], [%1], %2, [%3];" ::"r"(shared_address(to)),
                         "l"(from), "r"(bytes), "r"(shared_address(this))
                         : "memory");
        }
    }
};

__device__ inline void start_bulk_store(void *to, const void *from, unsigned bytes) {
    if (bytes > 0) {
        asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;\n"
                     "cp.async.bulk.commit_group;" ::"l"(to),
                     "r"(shared_address(from)), "r"(bytes)
                     : "memory");
    }
}

/* Until this thread's stores have no more use for their shared memory. */
__device__ inline void await_bulk_stores() {
    asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
}
#else
struct bulk_loader {
    __device__ void await(unsigned) const {
    }
};
#endif

#endif
