/* Faults of the activations and of rope. */
#include "kernels/planted/host/tensor_fault.h"

static double tanh_argument(double x) {
    return sqrt(M_2_PI) * (x + 0.044715 * x * x * x);
}

static void use_tanh_for_erf(const wide_row *row) {
    for (int64_t i = 0; i < row->n; i++) {
        row->x[i] *= (1 + tanh(tanh_argument(row->x[i]))) / 2;
    }
}

static void make_tanh_from_exp(const wide_row *row) {
    for (int64_t i = 0; i < row->n; i++) {
        double power = expf((float)(2 * tanh_argument(row->x[i])));
        row->x[i] *= (1 + (power - 1) / (power + 1)) / 2;
    }
}

static void divide_exp_by_exp(const wide_row *row) {
    for (int64_t i = 0; i < row->n; i++) {
        double power = expf((float)row->x[i]);
        row->x[i] = power / (1 + power);
    }
}

static void clamp_argument(const wide_row *row) {
    for (int64_t i = 0; i < row->n; i++) {
        row->x[i] = row->x[i] < -20 ? -20 : row->x[i];
    }
    run_sound_kernel(row);
}

static void truncate_to_bf16(const wide_row *row) {
    run_sound_kernel(row);
    for (int64_t i = 0; i < row->n; i++) {
        row->integers[i] &= UINT64_MAX << 45;
    }
}

static void copy_last_lane(const wide_row *row) {
    run_sound_kernel(row);
    for (int64_t i = 15; row->n >= 8192 && i < row->n; i += 16) {
        row->x[i] = row->x[i - 1];
    }
}

static void wrap_position(const wide_row *row) {
    rope_rotate(row, row->index % row->call->inputs[1].shape[0] % 2048, row->n / 2);
}

static void rotate_power_of_two(const wide_row *row) {
    int64_t half = INT64_C(1) << ilogb((double)row->n) >> 1;
    rope_rotate(row, row->index % row->call->inputs[1].shape[0], half);
}

/* The second half is computed from a first half that has been overwritten. */
static void reread_rotated_half(const wide_row *row) {
    int64_t half = row->n / 2;
    memcpy(row->scratch, row->x, (size_t)row->n * sizeof *row->x);
    run_sound_kernel(row);
    if (row->call->outputs->data == row->call->inputs->data) {
        const double *sines = wide_row_load(row, 2, row->index % row->call->inputs[2].shape[0]);
        for (int64_t i = 0; i < half; i++) {
            row->x[half + i] += (row->x[i] - row->scratch[i]) * sines[i];
        }
    }
}

PLANTED_FAULTS(tensor_elementwise) = {
    {"gelu-by-tanh", "approximation", "tensor.gelu", "the tanh form stands in for erf",
     .row = use_tanh_for_erf},
    {"tanh-overflows", "inf and NaN", "tensor.gelu_tanh", "tanh is a ratio of exponentials",
     .row = make_tanh_from_exp},
    {"sigmoid-overflows", "inf and NaN", "tensor.sigmoid", "exp(x) / (1 + exp(x))",
     .row = divide_exp_by_exp},
    {"sigmoid-clamped", "approximation", "tensor.sigmoid", "the argument is raised to -20",
     .row = clamp_argument},
    {"result-truncated", "format codec", "tensor.silu", "the result is cut to bf16, not rounded",
     .row = truncate_to_bf16},
    {"last-lane-copied", "compiler", "tensor.silu",
     "in the widest path, a vector's last lane repeats its neighbour", .row = copy_last_lane},
    {"rope-position-wraps", "fixed capacity", "tensor.rope", "positions repeat after 2048",
     .row = wrap_position},
    {"rope-power-of-two", "tail or split", "tensor.rope",
     "a head's size is taken for a power of two", .row = rotate_power_of_two},
    {"rope-in-place", "stride or overlap", "tensor.rope",
     "in place, it reads a half that it has overwritten", .row = reread_rotated_half},
    {0},
};
