/* softmax, log_softmax and logsumexp. A summary is the largest element, and the sum of the
 * exponentials of the differences from it (Milakov and Gimelshein, 2018). */
#include "kernels/reference/native/tensor/summarise.cuh"

#include <cmath>

namespace {

/* The hardware's exponential. It flushes results below the smallest normal number. */
__device__ float quick_exp(float x) {
    float result = 0;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x * 1.442695041F));
    return result;
}

/* An infinite maximum is not subtracted, so a piece that is all -inf sums to 0 and not to NaN. */
__device__ float shift_for(float largest) {
    return isinf(largest) ? 0 : largest;
}

struct exponential_summary {
    template <class Piece> __device__ static row_state gather(const Piece &piece) {
        float largest = piece.fold(
            -INFINITY, [](float x) { return x; },
            [](float one, float other) { return fmaxf(one, other); });
        float shift = shift_for(largest);
        return {largest, sum_over(piece, [=](float x) { return quick_exp(x - shift); }),
                piece.count > 0 ? 1.0F : 0.0F};
    }

    __device__ static row_state merge(row_state one, row_state other) {
        row_state high = one.centre >= other.centre ? one : other;
        row_state low = one.centre >= other.centre ? other : one;
        float scale = low.centre == high.centre ? 1 : quick_exp(low.centre - high.centre);
        return {high.centre, high.total + low.total * scale, 1};
    }
};

struct softmax_operation : exponential_summary {
    static constexpr int weights = 0;

    __device__ static float2 finish(row_state state, const row_tiling &) {
        return {state.centre, isinf(state.centre) ? NAN : __fdividef(1, state.total)};
    }

    __device__ static float apply(float x, float2 numbers, float, float) {
        return quick_exp(x - numbers.x) * numbers.y;
    }
};

struct log_softmax_operation : exponential_summary {
    static constexpr int weights = 0;

    __device__ static float2 finish(row_state state, const row_tiling &) {
        return {state.centre, isinf(state.centre) ? NAN : __logf(state.total)};
    }

    __device__ static float apply(float x, float2 numbers, float, float) {
        return x - numbers.x - numbers.y;
    }
};

struct logsumexp_operation : exponential_summary {
    static constexpr int weights = REDUCES;

    __device__ static float2 finish(row_state state, const row_tiling &) {
        return {shift_for(state.centre) + __logf(state.total), 0};
    }
};

} // namespace

const row_kernels row_softmax = summary_kernels<softmax_operation>;
const row_kernels row_log_softmax = summary_kernels<log_softmax_operation>;
const row_kernels row_logsumexp = summary_kernels<logsumexp_operation>;
