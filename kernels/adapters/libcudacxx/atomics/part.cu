/* Atomics from libcu++'s cuda::atomic_ref, relaxed, at the scope of the device or the block. */
#include "kernels/common/atomic_launch.cuh"

#include <cuda/atomic>
#include <cuda/std/version>
#include <type_traits>

namespace {

constexpr auto relaxed = cuda::memory_order_relaxed;

template <class Real> __device__ Real updated(update_kind kind, Real cell, Real operand) {
    switch (kind) {
    case UPDATE_ADD:
        return cell + operand;
    case UPDATE_SUB:
        return cell - operand;
    case UPDATE_MIN:
        return operand < cell ? operand : cell;
    case UPDATE_MAX:
        return operand > cell ? operand : cell;
    default:
        return operand;
    }
}

__device__ complex_cell<float> updated(update_kind kind, complex_cell<float> cell,
                                       complex_cell<float> operand) {
    return {updated(kind, cell.real, operand.real),
            updated(kind, cell.imaginary, operand.imaginary)};
}

/* Of a part, or of a whole c64. */
template <cuda::thread_scope Scope, class Value>
__device__ Value update_value(const atomic_job &job, Value *place, Value operand, Value expected) {
    cuda::atomic_ref<Value, Scope> cell(*place);
    if (job.kind == UPDATE_CAS) {
        cell.compare_exchange_strong(expected, operand, relaxed);
        return expected;
    }
    if (job.kind == UPDATE_EXCHANGE && !job.looped) {
        return cell.exchange(operand, relaxed);
    }
    if constexpr (std::is_floating_point_v<Value>) {
        if (!job.looped) {
            switch (job.kind) {
            case UPDATE_ADD:
                return cell.fetch_add(operand, relaxed);
            case UPDATE_SUB:
                return cell.fetch_sub(operand, relaxed);
            case UPDATE_MIN:
                return cell.fetch_min(operand, relaxed);
            default:
                return cell.fetch_max(operand, relaxed);
            }
        }
    }
    Value found = cell.load(relaxed);
    while (!cell.compare_exchange_weak(found, updated(job.kind, found, operand), relaxed)) {
    }
    return found;
}

struct reference_updater {
    template <bool Shared, class Real>
    static __device__ complex_cell<Real> update(const atomic_job &job, complex_cell<Real> *cell,
                                                complex_cell<Real> operand,
                                                complex_cell<Real> expected) {
        constexpr auto scope = Shared ? cuda::thread_scope_block : cuda::thread_scope_device;
        if constexpr (std::is_same_v<Real, float>) {
            if (job.whole) {
                return update_value<scope>(job, cell, operand, expected);
            }
        }
        return update_each_part(job, cell, operand, expected,
                                [&](Real *part, Real value, Real old) {
                                    return update_value<scope>(job, part, value, old);
                                });
    }
};

assay_status open_part(assay_session *session) {
    snprintf(session->version, ASSAY_TEXT_SIZE, "%d.%d.%d", _LIBCUDACXX_CUDA_API_VERSION_MAJOR,
             _LIBCUDACXX_CUDA_API_VERSION_MINOR, _LIBCUDACXX_CUDA_API_VERSION_PATCH);
    return ASSAY_OK;
}

assay_status supports(assay_call *call) {
    atomic_job job = atomic_job_of(call);
    if (job.whole && job.wide) {
        return assay_explain(call, ASSAY_UNSUPPORTED, "atomic_ref is lock-free up to 8 bytes");
    }
    if (job.whole && !job.looped && (job.kind == UPDATE_ADD || job.kind == UPDATE_SUB)) {
        return assay_explain(call, ASSAY_UNSUPPORTED, "atomic_ref has no add of a whole complex");
    }
    assay_status status = atomic_launch_supports(call, job);
    return status == ASSAY_OK && job.whole ? assay_promise(call, "pair=atomic") : status;
}

assay_status run(assay_call *call) {
    return atomic_launch<reference_updater>(call, atomic_job_of(call));
}

} // namespace

TARGET_PART(atomics) = {
    .name = "atomics",
    .attributes = ATOMIC_JOB_ATTRIBUTES,
    .open = open_part,
    .supports = supports,
    .run = run,
};
