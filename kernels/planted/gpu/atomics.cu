/* Faults of atomic add and sub on the GPU. Other operations are left to the sound target. */
#include "kernels/common/atomic_launch.cuh"
#include "kernels/planted/fault.h"

namespace {

template <bool Atomic> struct add_by_parts {
    template <bool Shared, class Real>
    static __device__ complex_cell<Real> update(const atomic_job &job, complex_cell<Real> *cell,
                                                complex_cell<Real> operand,
                                                complex_cell<Real> expected) {
        return update_each_part(job, cell, operand, expected, [&](Real *part, Real value, Real) {
            Real term = job.kind == UPDATE_SUB ? -value : value;
            if constexpr (Atomic) {
                return atomicAdd(part, term);
            } else {
                volatile Real *plain = part;
                Real found = *plain;
                *plain = found + term;
                return found;
            }
        });
    }
};

bool is_sum(const atomic_job &job) {
    return job.kind == UPDATE_ADD || job.kind == UPDATE_SUB;
}

assay_status plain_update(const assay_target *sound, assay_call *call) {
    atomic_job job = atomic_job_of(call);
    return is_sum(job) ? atomic_launch<add_by_parts<false>>(call, job) : sound->run(call);
}

assay_status torn_pair(const assay_target *sound, assay_call *call) {
    atomic_job job = atomic_job_of(call);
    return is_sum(job) && job.whole ? atomic_launch<add_by_parts<true>>(call, job)
                                    : sound->run(call);
}

/* The hardware's add flushes, and that must not be what gives a torn pair away. */
assay_status admit_flushing(const assay_target *sound, assay_call *call) {
    assay_status status = sound->supports(call);
    return status == ASSAY_OK ? assay_promise(call, "subnormals=flush") : status;
}

} // namespace

PLANTED_FAULTS(atomics) = {
    {"plain-update", "atomic component", "atomics", "loads, adds and stores, with no atomic",
     plain_update},
    {"torn-pair", "atomic component", "atomics", "promises an atomic pair, but adds to it by parts",
     torn_pair, admit_flushing},
    {},
};
