/* The kernel for several short reduced axes of a dense tensor. A block copies a brick to shared
 * memory: one run of the tensor for each position of the outer reduced axes. All the lines of a
 * brick have their elements at the same distances, so one table serves them all. */
#ifndef KERNELS_REFERENCE_NATIVE_FOLD_BRICKS_CUH
#define KERNELS_REFERENCE_NATIVE_FOLD_BRICKS_CUH

#include "kernels/reference/native/fold/slabs.cuh"

namespace fold {

template <class Element> __device__ uint32_t lead_of(const Element *at) {
    return reinterpret_cast<uintptr_t>(at) % FOLD_PACKET_BYTES / sizeof(Element);
}

/* A packet that may hang over an end of the tensor. */
template <class Element>
__device__ uint4 load_inside(const Element *input, int64_t size, int64_t first) {
    if (first >= 0 && first + per_packet<Element> <= size) {
        return load_words(input + first);
    }
    Packet<Element> packet;
#pragma unroll
    for (int i = 0; i < per_packet<Element>; i++) {
        packet.at[i] = input[max(int64_t{0}, min(first + i, size - 1))];
    }
    return bits_as<uint4>(packet);
}

/* The packet that goes to place `number` in shared memory. Places past the end of a run or of the
 * brick get its last packet again. */
template <class Element>
__device__ const Element *packet_for(const fold_brick &brick, const Element *corner,
                                     uint32_t length, uint32_t number) {
    uint32_t run = min(fold_small_divide(number, brick.packets), brick.runs - 1);
    uint32_t offset = (number - run * brick.packets.value) * per_packet<Element>;
    const Element *inside = corner + fold_brick_run(&brick, run) + min(offset, length - 1);
    return inside - lead_of(inside);
}

/* True if the brick is still on its way, through `loader`. */
template <class Element>
__device__ bool stage_brick(const SharedSlabs<Element> &shared, const fold_brick &brick,
                            const Element *input, int64_t corner, uint32_t length,
                            [[maybe_unused]] bulk_loader &loader) {
    if (corner < brick.first_safe || corner + length > brick.last_safe) {
#pragma unroll 1
        for (uint32_t i = threadIdx.x; i < FOLD_SLAB_LOADS * FOLD_THREADS; i += FOLD_THREADS) {
            int64_t first = packet_for(brick, input + corner, length, i) - input;
            shared.put(i * FOLD_PACKET_BYTES, load_inside(input, brick.size, first));
        }
        return false;
    }
#if __CUDA_ARCH__ >= 900
    if (!shared.is_padded()) {
        if (threadIdx.x == 0) {
            loader.prepare(brick.runs);
        }
        __syncthreads();
        /* A warp starts its threads' copies one after another, so each warp gets a few. */
        constexpr uint32_t warps = FOLD_THREADS / FOLD_WARP;
        uint32_t run = threadIdx.x % FOLD_WARP * warps + threadIdx.x / FOLD_WARP;
        if (run < brick.runs) {
            const Element *first = input + corner + fold_brick_run(&brick, run);
            uint32_t packets = (lead_of(first) + length - 1) / per_packet<Element> + 1;
            loader.start(shared.at_byte(run * brick.packets.value * FOLD_PACKET_BYTES),
                         first - lead_of(first), packets * FOLD_PACKET_BYTES);
        }
        return true;
    }
#endif
    uint4 words[FOLD_SLAB_LOADS];
#pragma unroll
    for (int i = 0; i < FOLD_SLAB_LOADS; i++) {
        words[i] =
            load_words(packet_for(brick, input + corner, length, threadIdx.x + i * FOLD_THREADS));
    }
#pragma unroll
    for (int i = 0; i < FOLD_SLAB_LOADS; i++) {
        shared.put((threadIdx.x + i * FOLD_THREADS) * FOLD_PACKET_BYTES, words[i]);
    }
    return false;
}

template <class Op>
__global__ void __launch_bounds__(FOLD_THREADS, blocks_with_registers(48))
    bricks_kernel(const Op op, const typename Op::Input *input, void *destination,
                  const __grid_constant__ fold_pass pass) {
    using Input = typename Op::Input;
    using Shared = SharedSlabs<Input>;
    __shared__ __align__(FOLD_PACKET_BYTES) typename Shared::Unit memory[Shared::units];
    __shared__ __align__(FOLD_PACKET_BYTES) uint32_t distances[FOLD_BRICK_LINE_MAX];
    __shared__ uint32_t indices[FOLD_BRICK_LINE_MAX];
    constexpr bool indexed = !std::is_same_v<typename Op::Local, typename Op::Total>;
    allow_next_pass();
    const fold_brick &brick = pass.brick;
    /* The last brick may be a slow one, which must not be left to the end. */
    fold_brick_site site =
        fold_brick_site_of(&brick, (blockIdx.x == 0 ? gridDim.x : blockIdx.x) - 1);
    Shared shared(memory, nullptr, pass.padded);
    __shared__ bulk_loader loader;
    bool is_coming =
        stage_brick(shared, brick, input, site.corner, site.slabs * brick.slab_size, loader);
    uint32_t length = pass.line.count;
#pragma unroll 1
    for (uint32_t at = threadIdx.x; at < length; at += FOLD_THREADS) {
        fold_place place = fold_locate(&pass.line, at);
        distances[at] =
            (place.destination + lead_of(input + site.corner + place.source)) * sizeof(Input);
        if constexpr (indexed) {
            indices[at] = place.index;
        }
    }
    __syncthreads();
    if (is_coming) {
        loader.await(0);
    }
    Slot slot(pass.tile, threadIdx.x);
    uint32_t lines = site.slabs * brick.slab_lines;
    uint32_t at_once = fold_small_divide(FOLD_THREADS, pass.tile.fastest);
#pragma unroll 1
    for (uint32_t done = 0; done < lines; done += at_once) {
        uint32_t line = min(done + slot.column, lines - 1);
        uint32_t start = fold_brick_line(&brick, line) * sizeof(Input);
        typename Op::Local local = op.start();
        uint32_t at = slot.row * FOLD_BRICK_GROUP;
        shared.read([&](const Shared &from) {
#pragma unroll 1
            for (; at + FOLD_BRICK_GROUP <= length; at += FOLD_BRICK_GROUP * pass.tile.height) {
                auto group = *reinterpret_cast<const Packet<uint32_t> *>(distances + at);
#pragma unroll
                for (int i = 0; i < FOLD_BRICK_GROUP; i++) {
                    local = op.take(local, *from.at_byte(start + group.at[i]),
                                    indexed ? indices[at + i] : 0);
                }
            }
        });
#pragma unroll 1
        for (; at < length; at++) {
            local =
                op.take(local, *shared.at_byte(start + distances[at]), indexed ? indices[at] : 0);
        }
        local = combine_lanes(op, local, pass.tile.height);
        if (done + slot.column < lines && slot.row == 0) {
            fold_place place = fold_locate(&pass.lines, site.first_line + line);
            emit(op, pass, destination, place.destination,
                 op.renumber(local, place.index, int64_t{1}));
        }
    }
}

} // namespace fold

#endif
