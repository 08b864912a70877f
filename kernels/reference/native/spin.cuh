/* Waiting within a kernel, which ends in an error rather than go on for ever. */
#ifndef KERNELS_REFERENCE_NATIVE_SPIN_CUH
#define KERNELS_REFERENCE_NATIVE_SPIN_CUH

template <class Test> __device__ void spin_until(Test has_come) {
    /* A few seconds at any clock. Only work that never started could take so long. */
    constexpr long long patience_cycles = 8'000'000'000;
    if (has_come()) {
        return;
    }
    for (long long began = clock64(); !has_come();) {
        if (clock64() - began > patience_cycles) {
            __trap();
        }
    }
}

#endif
