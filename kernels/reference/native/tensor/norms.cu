/* mean, var, layernorm and rmsnorm. */
#include "kernels/reference/native/tensor/summarise.cuh"

namespace {

template <bool Squares> struct sum_summary {
    template <class Piece> __device__ static row_state gather(const Piece &piece) {
        return {0, sum_over(piece, [](float x) { return Squares ? x * x : x; }),
                static_cast<float>(piece.count)};
    }

    __device__ static row_state merge(row_state one, row_state other) {
        return {0, one.total + other.total, one.count + other.count};
    }
};

/* A piece's mean, and then its squared distances from that, which cannot cancel. Pieces are merged
 * as by Chan, Golub and LeVeque (1979). */
struct moment_summary {
    template <class Piece> __device__ static row_state gather(const Piece &piece) {
        auto count = static_cast<float>(piece.count);
        float mean = __fdividef(sum_over(piece, [](float x) { return x; }), count);
        return {mean, sum_over(piece, [=](float x) { return (x - mean) * (x - mean); }), count};
    }

    __device__ static row_state merge(row_state one, row_state other) {
        float count = one.count + other.count;
        float distance = other.centre - one.centre;
        float move = distance * __fdividef(other.count, count);
        return {one.centre + move, one.total + other.total + distance * move * one.count, count};
    }
};

__device__ float per_element(float total, const row_tiling &tiling) {
    return __fdividef(total, static_cast<float>(tiling.length));
}

struct mean_operation : sum_summary<false> {
    static constexpr int weights = REDUCES;

    __device__ static float2 finish(row_state state, const row_tiling &tiling) {
        return {per_element(state.total, tiling), 0};
    }
};

struct var_operation : moment_summary {
    static constexpr int weights = REDUCES;

    __device__ static float2 finish(row_state state, const row_tiling &tiling) {
        return {__fdividef(state.total, static_cast<float>(tiling.length) - tiling.parameter), 0};
    }
};

struct layernorm_operation : moment_summary {
    static constexpr int weights = 2;

    __device__ static float2 finish(row_state state, const row_tiling &tiling) {
        return {state.centre, rsqrtf(per_element(state.total, tiling) + tiling.parameter)};
    }

    __device__ static float apply(float x, float2 numbers, float w, float b) {
        return (x - numbers.x) * numbers.y * w + b;
    }
};

struct rmsnorm_operation : sum_summary<true> {
    static constexpr int weights = 1;

    __device__ static float2 finish(row_state state, const row_tiling &tiling) {
        return {0, rsqrtf(per_element(state.total, tiling) + tiling.parameter)};
    }

    __device__ static float apply(float x, float2 numbers, float w, float) {
        return x * numbers.y * w;
    }
};

} // namespace

const row_kernels row_mean = summary_kernels<mean_operation>;
const row_kernels row_var = summary_kernels<var_operation>;
const row_kernels row_layernorm = summary_kernels<layernorm_operation>;
const row_kernels row_rmsnorm = summary_kernels<rmsnorm_operation>;
