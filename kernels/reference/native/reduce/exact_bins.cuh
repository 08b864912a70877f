/* How a block adds floats with no error, at a speed that does not depend on the data.
 *
 * Each kind has clear(), add(element) and drain(total), which adds the block's sum to a total in
 * shared memory. Barriers come between them. A thread may add `capacity` elements. */
#ifndef KERNELS_REFERENCE_NATIVE_REDUCE_EXACT_BINS_CUH
#define KERNELS_REFERENCE_NATIVE_REDUCE_EXACT_BINS_CUH

#include "kernels/reference/native/fold/packets.cuh"
#include "kernels/reference/native/reduce/exact_total.h"

namespace fold {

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

} // namespace fold

#endif
