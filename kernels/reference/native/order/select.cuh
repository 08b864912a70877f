/* The kernels of top-k. A block streams its chunk of a row past a bar, which rises as it learns the
 * data, and collects in shared memory what clears it. Only comparisons decide, so clustered values
 * cost no more than others, and a full buffer is cut to its k best, so nothing is ever lost. */
#ifndef KERNELS_REFERENCE_NATIVE_ORDER_SELECT_CUH
#define KERNELS_REFERENCE_NATIVE_ORDER_SELECT_CUH

#include "kernels/reference/native/order/ranks.cuh"
#include "kernels/reference/native/passes.cuh"

namespace topk {

constexpr int threads_max = 512;
constexpr int thread_packets = 8;
/* So many ranks are sorted sooner than their k best are picked out. */
constexpr uint32_t quickly_sorted = 512;

/* Each chunk leaves its k best, in order. If a row has several, those are the next pass's row, in
 * which equal values still stand in the order of their indices. */
struct selection {
    const void *input;
    const int64_t *input_indices; /* NULL in the first pass */
    void *values;
    int64_t *indices;
    int64_t pitch;
    int64_t rows;
    int64_t length;
    int64_t chunk; /* the first `longer` chunks have one element more */
    uint32_t longer;
    uint32_t k;
    uint32_t capacity; /* of the buffer: a power of two, at least 2 k and a warp's ranks */
};

template <class Element>
__device__ void deliver(const selection &job, int64_t row, int64_t column, int64_t place) {
    int64_t at = row * job.pitch + column;
    static_cast<Element *>(job.values)[place] = static_cast<const Element *>(job.input)[at];
    job.indices[place] = job.input_indices != nullptr ? job.input_indices[at] : column;
}

/* A thread's packets of one tile. It keeps only the highest key of each, 0 for one that is not
 * there, and reads again the few that matter. */
template <class Element> class Tile {
    static constexpr int width = fold::per_packet<Element>;

  public:
    __device__ Tile(const Element *data, const fold::Run<Element> &run, uint32_t first)
        : data(data), start(run.packet_position(first + threadIdx.x)) {
        auto has = [&](int i) { return first + i * blockDim.x + threadIdx.x < run.packets; };
        uint4 words[thread_packets];
#pragma unroll
        for (int i = 0; i < thread_packets; i++) {
            words[i] = has(i) ? fold::load_words(data + position(i)) : uint4{};
        }
#pragma unroll
        for (int i = 0; i < thread_packets; i++) {
            keys[i] = 0;
            if (has(i)) {
#pragma unroll
                for (Element element : fold::bits_as<fold::Packet<Element>>(words[i]).at) {
                    keys[i] = max(keys[i], key_of(element));
                }
            }
        }
    }

    /* One of the thread's elements has this rank or a higher one. */
    __device__ rank surely_reached() const {
        rank best = 0;
#pragma unroll
        for (int i = 0; i < thread_packets; i++) {
            best = max(best, rank_of(keys[i], position(i) + width - 1));
        }
        return best;
    }

    /* A bit for each packet that may have an element above the bar. */
    __device__ uint32_t hopeful(rank bar) const {
        uint32_t found = 0;
#pragma unroll
        for (int i = 0; i < thread_packets; i++) {
            found |= rank_of(keys[i], position(i)) > bar ? 1U << i : 0;
        }
        return found;
    }

    /* Appends the packet's ranks that lie above the bar, and sets their bits in `done`. False if
     * there was no room for some. */
    __device__ bool append(uint32_t packet, uint32_t &done, rank bar, rank *buffer, uint32_t *held,
                           uint32_t capacity) const {
        uint32_t first = position(packet);
        auto read = fold::bits_as<fold::Packet<Element>>(fold::load_words(data + first));
        uint32_t chosen = 0;
#pragma unroll
        for (int i = 0; i < width; i++) {
            chosen |= rank_of(key_of(read.at[i]), first + i) > bar ? 1U << i : 0;
        }
        chosen &= ~done;
        uint32_t slot = atomicAdd(held, __popc(chosen));
#pragma unroll
        for (int i = 0; i < width; i++) {
            if ((chosen >> i & 1) != 0 && slot < capacity) {
                buffer[slot++] = rank_of(key_of(read.at[i]), first + i);
                done |= 1U << i;
            }
        }
        return (chosen & ~done) == 0;
    }

  private:
    __device__ uint32_t position(uint32_t packet) const {
        return start + packet * blockDim.x * width;
    }

    const Element *data;
    uint32_t start;
    uint32_t keys[thread_packets];
};

struct Collector {
    const selection &job;
    rank *buffer;
    uint32_t *held; /* in shared memory; may run past the capacity */
    rank bar = lowest_rank;

    /* The k-th best of the threads' best ranks is a bar that k elements are sure to reach, and
     * few others do. */
    __device__ void raise_bar(rank best) {
        rank *bests = buffer + job.capacity;
        bests[threadIdx.x] = best;
        sort_ranks(bests, blockDim.x);
        bar = max(bar + 1, bests[job.k - 1]) - 1;
    }

    /* Keeps the k best of the first `count` ranks, which are all different. */
    __device__ void cut(uint32_t count) {
        rank least = threshold_for(buffer, count, job.k);
        if (threadIdx.x == 0) {
            *held = 0;
        }
#pragma unroll 1
        for (uint32_t first = 0; first < count; first += blockDim.x) {
            bool present = first + threadIdx.x < count;
            rank own = present ? buffer[first + threadIdx.x] : 0;
            __syncthreads();
            if (present && own >= least) {
                buffer[atomicAdd(held, 1)] = own;
            }
        }
        __syncthreads();
        bar = max(bar + 1, least) - 1;
    }

    template <class Element> __device__ void take(const Tile<Element> &tile) {
        uint32_t hopeful = __syncthreads_count(tile.hopeful(bar) != 0);
        if (hopeful == 0) {
            return;
        }
        if (hopeful > job.k + job.k / 2 + 8) {
            raise_bar(tile.surely_reached());
        }
        uint32_t left = ~0U;
        for (uint32_t done = 0;;) {
            /* A packet that has been begun stays first. */
            left &= tile.hopeful(bar) | (done != 0 ? left & -left : 0);
            while (left != 0 && tile.append(__ffs(static_cast<int>(left)) - 1, done, bar, buffer,
                                            held, job.capacity)) {
                left &= left - 1;
                done = 0;
            }
            if (__syncthreads_or(left != 0) == 0) {
                return;
            }
            cut(job.capacity);
        }
    }
};

/* Leaves the ranks of the k best of `data` at the start of `buffer`. The last tile goes first, so
 * that rising data sets a high bar as early as falling data does. */
template <class Element>
__device__ void select(const selection &job, const Element *data, uint32_t length, rank *buffer) {
    __shared__ uint32_t held;
    fold::Run<Element> run(data, length);
    if (threadIdx.x < run.loose) {
        uint32_t position = run.loose_position(threadIdx.x);
        buffer[threadIdx.x] = rank_of(key_of(data[position]), position);
    }
    if (threadIdx.x == 0) {
        held = run.loose;
    }
    Collector collector{job, buffer, &held};
    uint32_t tile_packets = blockDim.x * thread_packets;
    uint32_t last = max(run.packets, tile_packets) - tile_packets;
#pragma unroll 1
    for (uint32_t done = 0; done < run.packets; done += tile_packets) {
        fold::Run<Element> part = run;
        part.packets = done == 0 ? run.packets : last;
        collector.take(Tile<Element>(data, part, done == 0 ? last : done - tile_packets));
    }
    __syncthreads();
    uint32_t count = held;
    if (count > max(places_for(job.k), quickly_sorted)) {
        collector.cut(count);
        count = job.k;
    }
    sort_ranks(buffer, count);
}

template <class Element>
__global__ void __launch_bounds__(threads_max, 2)
    select_kernel(const __grid_constant__ selection job) {
    extern __shared__ __align__(32) rank buffer[];
    allow_next_pass();
    int64_t first = blockIdx.y * job.chunk + min(blockIdx.y, job.longer);
    auto length = static_cast<uint32_t>(job.chunk) + (blockIdx.y < job.longer ? 1 : 0);
    await_earlier_pass();
#pragma unroll 1
    for (int64_t row = blockIdx.x; row < job.rows; row += gridDim.x) {
        select(job, static_cast<const Element *>(job.input) + row * job.pitch + first, length,
               buffer);
        for (uint32_t i = threadIdx.x; i < job.k; i += blockDim.x) {
            deliver<Element>(job, row, first + position_of(buffer[i]),
                             (row * gridDim.y + blockIdx.y) * job.k + i);
        }
        __syncthreads();
    }
}

/* For rows that a warp, or a part of one, can sort whole in its registers. */
template <class Element> __global__ void sort_kernel(const __grid_constant__ selection job) {
    auto length = static_cast<uint32_t>(job.length);
    uint32_t places = places_for(length);
    uint32_t lanes = places / lane_ranks;
    uint32_t lane = threadIdx.x & (lanes - 1);
    uint32_t rows_in_block = blockDim.x / lanes;
    await_earlier_pass();
#pragma unroll 1
    for (int64_t first = int64_t{blockIdx.x} * rows_in_block; first < job.rows;
         first += int64_t{gridDim.x} * rows_in_block) {
        int64_t row = min(first + threadIdx.x / lanes, job.rows - 1);
        const Element *data = static_cast<const Element *>(job.input) + row * job.pitch;
        LaneRanks own;
#pragma unroll
        for (uint32_t i = 0; i < lane_ranks; i++) {
            uint32_t column = i * lanes + lane;
            rank found = rank_of(key_of(data[min(column, length - 1)]), column);
            own.at[i] = column < length ? found : 0;
        }
        own = sort_in_lanes(own, lane * lane_ranks, lane_ranks, places);
#pragma unroll
        for (uint32_t i = 0, place = lane * lane_ranks; i < lane_ranks; i++, place++) {
            if (place < job.k && first + threadIdx.x / lanes < job.rows) {
                deliver<Element>(job, row, position_of(own.at[i]), row * job.k + place);
            }
        }
    }
}

} // namespace topk

#endif
