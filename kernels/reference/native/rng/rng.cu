/* Philox on the GPU. There is no state in memory: a thread turns a counter into 16 bytes and
 * stores them at once, so the 32-bit distributions run at the speed of writing. */
#include "kernels/common/cuda_status.h"
#include "kernels/common/philox_generator.h"

#include <algorithm>
#include <cstdlib>

namespace {

constexpr unsigned THREADS = 256;
constexpr unsigned PACKETS_A_THREAD = 4;
constexpr uint64_t PACKETS_A_TILE = uint64_t{THREADS} * PACKETS_A_THREAD;

/* Tiles below `whole_tiles` hold only whole packets that lie on 16-byte boundaries. */
template <rng_action ACTION, bool WIDE>
__global__ void __launch_bounds__(THREADS) fill_tiles(philox_fill fill, uint64_t whole_tiles) {
    uint64_t first = fill.first / philox_packet_length(ACTION, WIDE);
    uint64_t tile = blockIdx.x;
    for (; ACTION != RNG_POISSON && tile < whole_tiles; tile += gridDim.x) {
#pragma unroll
        for (uint64_t i = 0; i < PACKETS_A_THREAD; i++) {
            uint64_t number = tile * PACKETS_A_TILE + threadIdx.x + i * THREADS;
            philox_block bits = philox_packet_at(&fill, ACTION, WIDE, first + number).block;
            static_cast<uint4 *>(fill.output)[number] = make_uint4(bits.x, bits.y, bits.z, bits.w);
        }
    }
    for (uint64_t packets = philox_packet_count(&fill, ACTION, WIDE);
         tile * PACKETS_A_TILE < packets; tile += gridDim.x) {
#pragma unroll 1
        for (unsigned i = threadIdx.x; i < PACKETS_A_TILE; i += THREADS) {
            philox_store_packet(&fill, ACTION, WIDE, tile * PACKETS_A_TILE + i);
        }
    }
}

using fill_kernel = void (*)(philox_fill, uint64_t);

fill_kernel kernel_for(rng_action action, bool wide) {
    static const fill_kernel kernels[RNG_POISSON + 1][2] = {
        {fill_tiles<RNG_RAW, false>, nullptr},
        {fill_tiles<RNG_UNIFORM, false>, fill_tiles<RNG_UNIFORM, true>},
        {fill_tiles<RNG_NORMAL, false>, fill_tiles<RNG_NORMAL, true>},
        {fill_tiles<RNG_LOGNORMAL, false>, fill_tiles<RNG_LOGNORMAL, true>},
        {fill_tiles<RNG_POISSON, false>, fill_tiles<RNG_POISSON, true>},
    };
    return kernels[action][wide];
}

cudaStream_t stream_of(const assay_call *call) {
    return static_cast<cudaStream_t>(call->stream);
}

assay_status fill_on_device(assay_call *call, const philox_fill *fill) {
    bool wide = fill->type.bits == 64;
    uint64_t length = philox_packet_length(fill->action, wide);
    bool aligned = fill->action != RNG_POISSON && fill->first % length == 0 &&
                   reinterpret_cast<uintptr_t>(fill->output) % sizeof(uint4) == 0;
    uint64_t whole_tiles = aligned ? fill->count / length / PACKETS_A_TILE : 0;
    uint64_t tiles =
        (philox_packet_count(fill, fill->action, wide) + PACKETS_A_TILE - 1) / PACKETS_A_TILE;
    int64_t blocks = attribute_integer(call, "blocks", static_cast<int64_t>(tiles));
    auto grid = static_cast<unsigned>(std::min<int64_t>(blocks, INT32_MAX));
    kernel_for(fill->action, wide)<<<grid, THREADS, 0, stream_of(call)>>>(*fill, whole_tiles);
    return launch_status(call);
}

assay_status copy_to_device(assay_call *call, void *destination, const void *source, size_t size) {
    cudaError_t error =
        cudaMemcpyAsync(destination, source, size, cudaMemcpyHostToDevice, stream_of(call));
    return cuda_status(call->message,
                       error == cudaSuccess ? cudaStreamSynchronize(stream_of(call)) : error);
}

assay_status fill_on_host(assay_call *call, const philox_fill *fill) {
    bool wide = fill->type.bits == 64;
    size_t size = fill->count * fill->type.bits / 8;
    philox_fill staged = *fill;
    staged.output = std::malloc(size);
    if (staged.output == nullptr) {
        return assay_explain(call, ASSAY_UNAVAILABLE, "no host memory for %zu bytes", size);
    }
    for (uint64_t number = 0; number < philox_packet_count(fill, fill->action, wide); number++) {
        philox_store_packet(&staged, fill->action, wide, number);
    }
    assay_status status = copy_to_device(call, fill->output, staged.output, size);
    std::free(staged.output);
    return status;
}

bool on_host(const assay_call *call) {
    return attribute_integer(call, "host", 0) != 0;
}

assay_status supports(assay_call *call) {
    assay_status status = philox_supports(call);
    bool copies = on_host(call) || assay_op_is(call, "rng.script");
    return status == ASSAY_OK && copies ? assay_promise(call, "synchronises=yes") : status;
}

assay_status run(assay_call *call) {
    int32_t statuses[RNG_STEPS_MAX];
    assay_status status = philox_run(call, on_host(call) ? fill_on_host : fill_on_device, statuses);
    if (status != ASSAY_OK || !assay_op_is(call, "rng.script")) {
        return status;
    }
    const assay_tensor *report = &call->outputs[call->output_count - 1];
    return copy_to_device(call, report->data, statuses,
                          assay_element_count(report) * sizeof *statuses);
}

} // namespace

TARGET_PART(rng) = {
    .size = sizeof(assay_target),
    .abi = ASSAY_ABI,
    .name = "rng",
    .version = nullptr,
    .memory = ASSAY_CUDA,
    .families = nullptr,
    .attributes = PHILOX_ATTRIBUTES " host",
    .open = nullptr,
    .close = nullptr,
    .supports = supports,
    .workspace_size = nullptr,
    .prepare = nullptr,
    .run = run,
    .release = nullptr,
};
