/* sum_exact. Every addition is exact, so the order of the blocks' atomics cannot show, and the one
 * rounding is done by the last block. */
#include "kernels/common/cuda_status.h"
#include "kernels/reference/native/fold/combine.cuh"
#include "kernels/reference/native/fold/packets.cuh"
#include "kernels/reference/native/reduce/exact_total.h"
#include "kernels/reference/native/reduce/operations.h"

#include <algorithm>

namespace fold {

/* How a block adds floats with no error, at a speed that does not depend on the data.
 *
 * Each kind has clear(), add(element) and drain(total), which adds the block's sum to a total in
 * shared memory. Barriers come between them. A thread may add `capacity` elements. */

constexpr int WARPS = FOLD_THREADS / FOLD_WARP;

__device__ inline void add_digit(int64_t *digit, int64_t amount) {
    if (amount != 0) {
        atomicAdd(reinterpret_cast<unsigned long long *>(digit), amount);
    }
}

__device__ inline int64_t warp_sum(int64_t value) {
#pragma unroll
    for (int distance = FOLD_WARP / 2; distance > 0; distance /= 2) {
        value += __shfl_down_sync(~0U, value, distance);
    }
    return value;
}

template <class Real> class Bins;

/* Each thread has a double for every 16 exponents. The floats of a bin span 39 bits, so 2^14 of
 * them add exactly. Infinities, NaN and the sign of zero follow from the additions themselves. */
template <> class Bins<float> {
  public:
    __device__ static exact_format format() {
        return {23, 8};
    }
    static constexpr int capacity = 1 << 14;

    struct Memory {
        double bins[16][FOLD_THREADS];
    };

    __device__ explicit Bins(Memory &memory) : bins(memory.bins) {
    }

    __device__ void clear() {
#pragma unroll
        for (int bin = 0; bin < count; bin++) {
            bins[bin][threadIdx.x] = -0.0;
        }
    }

    __device__ void add(float value) {
        bins[__float_as_uint(value) >> 27 & (count - 1)][threadIdx.x] += value;
    }

    __device__ void drain(exact_total &total) {
        uint32_t lane = threadIdx.x % FOLD_WARP;
        uint32_t seen = 0;
#pragma unroll 1
        for (int bin = static_cast<int>(threadIdx.x / FOLD_WARP); bin < count; bin += WARPS) {
            /* Exponent fields 0 and 1 have the same unit, 2^-149. */
            int position = max(bin * span - 1, 0);
            double scale = __hiloint2double((1023 + 149 - position) << 20, 0);
            int64_t units = 0;
#pragma unroll
            for (int thread = 0; thread < FOLD_THREADS; thread += FOLD_WARP) {
                double sum = bins[bin][thread + lane];
                seen |= exact_term_of(__double_as_longlong(sum), {52, 11}).seen;
                units += isfinite(sum) ? __double2ll_rn(sum * scale) : 0;
            }
            units = warp_sum(units);
            exact_term term = {static_cast<uint64_t>(llabs(units)), uint32_t(position), units < 0,
                               0};
            for (int i = 0; lane == 0 && i < 3; i++) {
                int64_t piece = exact_piece(term, i);
                add_digit(&total.digits[position / EXACT_DIGIT_BITS + i],
                          units < 0 ? -piece : piece);
            }
        }
        atomicOr(&total.seen, seen);
    }

  private:
    static constexpr int count = 16;
    static constexpr int span = 256 / count;
    double (*bins)[FOLD_THREADS];
};

/* Doubles have too many exponents for that. The threads of one lane share a long integer for each
 * sign, which lies in one bank, and add to it with 32-bit atomics, carrying as they go. */
template <> class Bins<double> {
  public:
    __device__ static exact_format format() {
        return {52, 11};
    }
    static constexpr int capacity = 1 << 14;

    struct Memory {
        uint32_t digits[2 * EXACT_DIGITS_MAX][FOLD_WARP];
    };

    __device__ explicit Bins(Memory &memory) : digits(memory.digits) {
    }

    __device__ void clear() {
        for (uint32_t row = threadIdx.x / FOLD_WARP; row < 2 * EXACT_DIGITS_MAX; row += WARPS) {
            digits[row][threadIdx.x % FOLD_WARP] = 0;
        }
    }

    __device__ void add(double value) {
        exact_term term = exact_term_of(__double_as_longlong(value), format());
        seen |= term.seen;
        uint32_t row = term.position / EXACT_DIGIT_BITS + (term.negative ? EXACT_DIGITS_MAX : 0);
        uint32_t *digit = &digits[row][threadIdx.x % FOLD_WARP];
        uint32_t carry = add_to(digit, exact_piece(term, 0));
        uint64_t rest = (uint64_t{exact_piece(term, 2)} << 32 | exact_piece(term, 1)) + carry;
        carry = add_to(digit += FOLD_WARP, static_cast<uint32_t>(rest));
        carry = add_to(digit += FOLD_WARP, static_cast<uint32_t>(rest >> 32) + carry);
        while (carry != 0) {
            carry = add_to(digit += FOLD_WARP, carry);
        }
    }

    __device__ void drain(exact_total &total) {
        if (threadIdx.x < EXACT_DIGITS_MAX) {
            int64_t sum = 0;
#pragma unroll 8
            for (uint32_t i = 0; i < FOLD_WARP; i++) {
                uint32_t bank = (threadIdx.x + i) % FOLD_WARP;
                sum += int64_t{digits[threadIdx.x][bank]} -
                       digits[threadIdx.x + EXACT_DIGITS_MAX][bank];
            }
            total.digits[threadIdx.x] = sum;
        }
        atomicOr(&total.seen, seen);
    }

  private:
    /* Returns the carry. */
    __device__ static uint32_t add_to(uint32_t *digit, uint32_t amount) {
        return atomicAdd(digit, amount) + amount < amount;
    }

    uint32_t (*digits)[FOLD_WARP];
    uint32_t seen = 0;
};

/* In the part's scratch memory, and all zeros again when the kernel ends. */
struct ExactScratch {
    uint32_t ticket;
    exact_total total;
};
static_assert(sizeof(ExactScratch) <= FOLD_SCRATCH_BYTES);

struct ExactJob {
    fold_space elements;
    bool contiguous;
    int64_t chunk; /* elements for each block */
    bool has_init;
    bool accumulates;
    uint64_t init;
};

template <class Real> using BitsOf = std::conditional_t<sizeof(Real) == 4, uint32_t, uint64_t>;

template <class Real>
__device__ void add_chunk(Bins<Real> &bins, const Real *input, const ExactJob &job) {
    int64_t first = blockIdx.x * job.chunk;
    uint32_t length = min(job.chunk, job.elements.count - first);
    if (!job.contiguous) {
        for (uint32_t i = threadIdx.x; i < length; i += FOLD_THREADS) {
            bins.add(input[fold_locate(&job.elements, first + i).source]);
        }
        return;
    }
    visit_run(
        input + first, length, threadIdx.x, FOLD_THREADS,
        [&](uint4 words, uint32_t) {
            auto packet = bits_as<Packet<Real>>(words);
#pragma unroll
            for (Real value : packet.at) {
                bins.add(value);
            }
        },
        [&](Real value, uint32_t) { bins.add(value); });
}

/* Adds the block's total to the grid's. The last block gets the grid's in return, and true. */
__device__ static bool exchange_totals(exact_total &total, ExactScratch *scratch) {
    if (threadIdx.x < EXACT_DIGITS_MAX) {
        add_digit(&scratch->total.digits[threadIdx.x], total.digits[threadIdx.x]);
    } else if (threadIdx.x == EXACT_DIGITS_MAX) {
        atomicOr(&scratch->total.seen, total.seen);
    }
    if (!arrives_last(&scratch->ticket, gridDim.x)) {
        return false;
    }
    if (threadIdx.x < EXACT_DIGITS_MAX) {
        total.digits[threadIdx.x] = scratch->total.digits[threadIdx.x];
        scratch->total.digits[threadIdx.x] = 0;
    } else if (threadIdx.x == EXACT_DIGITS_MAX) {
        total.seen = scratch->total.seen;
        scratch->total.seen = 0;
    }
    __syncthreads();
    return true;
}

template <class Real>
__global__ void __launch_bounds__(FOLD_THREADS)
    exact_kernel(const Real *input, BitsOf<Real> *output, ExactScratch *scratch,
                 const __grid_constant__ ExactJob job) {
    __shared__ typename Bins<Real>::Memory memory;
    __shared__ exact_total total;
    Bins<Real> bins(memory);
    bins.clear();
    if (threadIdx.x < EXACT_DIGITS_MAX) {
        total.digits[threadIdx.x] = 0;
    } else if (threadIdx.x == EXACT_DIGITS_MAX) {
        total.seen = 0;
    }
    __syncthreads();
    add_chunk(bins, input, job);
    __syncthreads();
    bins.drain(total);
    __syncthreads();
    if ((gridDim.x > 1 && !exchange_totals(total, scratch)) || threadIdx.x != 0) {
        return;
    }
    if (job.elements.count == 0) {
        /* Empty bins hold -0, but an empty sum is +0. */
        total.seen = 0;
    }
    if (job.has_init || job.accumulates) {
        exact_add(&total, exact_term_of(job.has_init ? job.init : *output, bins.format()));
    }
    *output = exact_round(&total, bins.format());
}

static ExactJob job_of(const assay_call *call, const fold_layout &layout) {
    ExactJob job = {};
    job.elements = fold_space_of(&layout);
    job.contiguous = fold_is_dense(&layout);
    job.accumulates = assay_attribute_find(call, "accumulate") != nullptr;
    if (const assay_attribute *init = assay_attribute_find(call, "init")) {
        memcpy(&job.init, init->value, init->count);
        job.has_init = true;
    }
    return job;
}

template <class Real> static cudaError_t launch_exact(const assay_call *call) {
    const auto *state = static_cast<const fold_state *>(call->state);
    int resident = 0;
    cudaError_t error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, exact_kernel<Real>,
                                                                      FOLD_THREADS, 0);
    if (error != cudaSuccess) {
        return error;
    }
    fold_layout layout = fold_layout_of(call, false);
    ExactJob job = job_of(call, layout);
    /* Whole waves of equal chunks. Half the capacity leaves room for ragged ends. */
    constexpr int64_t tile = FOLD_TILE_BYTES / sizeof(Real);
    constexpr int64_t tiles_max = Bins<Real>::capacity / 2 * FOLD_THREADS / tile;
    int64_t tiles = std::max<int64_t>(divide_up(job.elements.count, tile), 1);
    int64_t wave = int64_t{resident} * state->multiprocessors;
    int64_t tiles_each = divide_up(tiles, wave * divide_up(tiles, wave * tiles_max));
    job.chunk = tiles_each * tile;
    exact_kernel<<<divide_up(tiles, tiles_each), FOLD_THREADS, 0,
                   static_cast<cudaStream_t>(call->stream)>>>(
        static_cast<const Real *>(call->inputs[0].data) + layout.origin.source,
        static_cast<BitsOf<Real> *>(call->outputs[0].data),
        static_cast<ExactScratch *>(state->scratch), job);
    return cudaGetLastError();
}

} // namespace fold

assay_status exact_supports(assay_call *call) {
    const assay_tensor *input = &call->inputs[0];
    bool real = assay_dtype_is(input, ASSAY_FLOAT, 32) || assay_dtype_is(input, ASSAY_FLOAT, 64);
    if (!real || assay_attribute_find(call, "out_dtype") != nullptr ||
        assay_element_count(&call->outputs[0]) != 1 || input->ndim > FOLD_TENSOR_RANK_MAX) {
        return assay_explain(call, ASSAY_UNSUPPORTED, "sums whole f32 and f64 arrays exactly");
    }
    return assay_promise(call, "deterministic=yes");
}

assay_status exact_run(assay_call *call) {
    return cuda_status(call->message, call->inputs[0].dtype.bits == 32
                                          ? fold::launch_exact<float>(call)
                                          : fold::launch_exact<double>(call));
}
