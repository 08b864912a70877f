/* top-k: which calls it takes, and the passes that each is cut into. */
#include "kernels/common/cuda_status.h"
#include "kernels/common/ordering.h"
#include "kernels/common/parts.h"
#include "kernels/reference/native/element_type.h"
#include "kernels/reference/native/order/select.cuh"

#include <algorithm>
#include <vector>

namespace {

constexpr int64_t k_max = 2048;
constexpr int64_t resident_threads = 1024; /* on a processor, at the kernel's registers */
constexpr int64_t waves_max = 16;

struct launch {
    topk::selection job;
    dim3 grid;
    unsigned threads;
};

/* As few as can hold the row, but enough for their best elements to set a bar. */
int64_t threads_for(int64_t packets, int64_t k) {
    int64_t wanted = std::max(packets / topk::thread_packets, std::min(packets, 2 * k));
    int64_t most = k > 128 ? topk::threads_max : FOLD_THREADS;
    return std::max<int64_t>(FOLD_WARP, power_of_two(wanted, most));
}

/* Rows are split only to fill the device, and into chunks that each give up most of their
 * elements. A second launch takes as long as a few tiles do. */
int64_t splits_for(const topk::selection &job, int64_t tile, int64_t resident) {
    int64_t useful = job.length > 2 * tile
                         ? std::min(divide_up(job.length, tile), job.length / (8 * int64_t{job.k}))
                         : 1;
    return std::max(std::min(useful, resident / job.rows), divide_up(job.length, FOLD_RUN_MAX));
}

launch launch_for(topk::selection job, int64_t per_packet, int processors) {
    if (job.length <= topk::warp_ranks) {
        int64_t lanes = power_of_two(divide_up(job.length, topk::lane_ranks), FOLD_WARP);
        int64_t blocks = divide_up(job.rows, FOLD_THREADS / lanes);
        return {job, dim3(std::min<int64_t>(blocks, 8 * waves_max * processors)), FOLD_THREADS};
    }
    int64_t threads = threads_for(job.length / per_packet, job.k);
    if (job.rows <= processors) {
        threads = std::max<int64_t>(threads, topk::quickly_sorted / topk::lane_ranks);
    }
    int64_t resident = processors * resident_threads / threads;
    int64_t splits = splits_for(job, threads * topk::thread_packets * per_packet, resident);
    job.chunk = job.length / splits;
    job.longer = job.length % splits;
    int64_t room = std::max({2 * int64_t{job.k}, 2 * threads, int64_t{topk::quickly_sorted}});
    job.capacity = power_of_two(room, 2 * k_max);
    return {job, dim3(std::min(job.rows, waves_max * resident), splits),
            static_cast<unsigned>(threads)};
}

/* Sets `workspace_size`. The workspace may be NULL. */
std::vector<launch> launches_for(const assay_call *call, size_t *workspace_size) {
    ordering asked = ordering_of(call);
    int processors = 1;
    cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount,
                           call->inputs->device.device_id);
    auto reserve = [&](int64_t bytes) {
        uintptr_t at = reinterpret_cast<uintptr_t>(call->workspace) + *workspace_size;
        *workspace_size += round_up(bytes, FOLD_PACKET_BYTES);
        return reinterpret_cast<void *>(at); // NOLINT(performance-no-int-to-ptr)
    };
    topk::selection job = {
        asked.x,          nullptr,    asked.values, static_cast<int64_t *>(asked.indices),
        asked.row_stride, asked.rows, asked.n};
    job.k = asked.k;
    *workspace_size = 0;
    std::vector<launch> launches;
    for (bool done = asked.rows == 0 || asked.k == 0; !done;) {
        launch next = launch_for(job, FOLD_PACKET_BYTES * 8 / asked.type.bits, processors);
        done = next.grid.y == 1;
        if (!done) {
            job.pitch = job.length = next.grid.y * asked.k;
            job.input = next.job.values =
                reserve(job.rows * job.length * call->inputs->dtype.bits / 8);
            job.input_indices = next.job.indices =
                static_cast<int64_t *>(reserve(job.rows * job.length * int64_t{sizeof(int64_t)}));
        }
        launches.push_back(next);
    }
    return launches;
}

template <class Element> cudaError_t start(launch step, bool first, void *stream) {
    bool sorts = step.job.length <= topk::warp_ranks;
    auto *kernel = reinterpret_cast<const void *>(sorts ? topk::sort_kernel<Element>
                                                        : topk::select_kernel<Element>);
    size_t ranks = sorts ? 0 : step.job.capacity + std::max(step.threads, topk::warp_ranks);
    cudaLaunchConfig_t shape = {step.grid,
                                dim3(step.threads),
                                ranks * sizeof(topk::rank),
                                static_cast<cudaStream_t>(stream),
                                nullptr,
                                0};
    void *arguments[] = {&step.job};
    return first ? cudaLaunchKernelExC(&shape, kernel, arguments)
                 : launch_later_pass(shape, kernel, arguments);
}

assay_status supports(assay_call *call) {
    if (!assay_op_is(call, "order.topk") || !has_element_type(call)) {
        return assay_explain(call, ASSAY_UNSUPPORTED, "has top-k in f16, bf16 and f32");
    }
    ordering asked = ordering_of(call);
    if (asked.k > k_max || (asked.stride != 1 && asked.n > 1)) {
        return assay_explain(call, ASSAY_UNSUPPORTED, "takes contiguous rows, and k up to %d",
                             static_cast<int>(k_max));
    }
    return assay_promise(call, "deterministic=yes ties=first nan=highest zeros=equal");
}

assay_status workspace_size(assay_call *call) {
    launches_for(call, &call->workspace_size);
    return launch_status(call);
}

assay_status run(assay_call *call) {
    size_t unused = 0;
    std::vector<launch> launches = launches_for(call, &unused);
    cudaError_t error = cudaSuccess;
    for (size_t i = 0; i < launches.size() && error == cudaSuccess; i++) {
        error = with_element_type(call, [&](auto element) {
            return start<decltype(element)>(launches[i], i == 0, call->stream);
        });
    }
    return cuda_status(call->message, error);
}

} // namespace

TARGET_PART(order) = {
    .name = "order",
    .attributes = "k strided",
    .supports = supports,
    .workspace_size = workspace_size,
    .run = run,
};
