/* Faults of softmax, log_softmax, logsumexp and cross_entropy. */
#include "kernels/planted/host/tensor_fault.h"

/* In f32, whose range is what subtracting the maximum protects. */
static double sum_exp(const double *x, int64_t n, double shift) {
    double sum = 0;
    for (int64_t i = 0; i < n; i++) {
        sum += expf((float)(x[i] - shift));
    }
    return (float)sum;
}

static void divide_exp(const wide_row *row, double shift, double sum) {
    for (int64_t i = 0; i < row->n; i++) {
        row->x[i] = expf((float)(row->x[i] - shift)) / sum;
    }
}

static void shift_by(const wide_row *row, double shift) {
    divide_exp(row, shift, sum_exp(row->x, row->n, shift));
}

static void subtract_nothing(const wide_row *row) {
    shift_by(row, 0);
}

static void start_max_at_zero(const wide_row *row) {
    shift_by(row, fmax(0, row_max(row->x, row->n)));
}

static void take_max_of_first_block(const wide_row *row) {
    shift_by(row, row_max(row->x, smaller(row->n, BLOCK)));
}

static void rescale_from_minus_infinity(const wide_row *row) {
    double top = -INFINITY;
    double sum = 0;
    for (int64_t at = 0; at < row->n; at += BLOCK) {
        int64_t count = smaller(BLOCK, row->n - at);
        double higher = fmax(top, row_max(row->x + at, count));
        sum = sum * exp(top - higher) + sum_exp(row->x + at, count, higher);
        top = higher;
    }
    divide_exp(row, top, sum);
}

static void pad_with_zeros(const wide_row *row) {
    double idle = (double)padding(row->n, WARP);
    double top = fmax(row_max(row->x, row->n), idle > 0 ? 0 : -INFINITY);
    divide_exp(row, top, sum_exp(row->x, row->n, top) + (idle > 0 ? idle * exp(-top) : 0));
}

static void sum_lanes_in_f16(const wide_row *row) {
    double top = row_max(row->x, row->n);
    double lanes[WARP] = {0};
    for (int64_t i = 0; i < row->n; i++) {
        lanes[i % WARP] = as_f16(lanes[i % WARP] + exp(row->x[i] - top));
    }
    divide_exp(row, top, row_sum(lanes, WARP));
}

static void sum_what_fits(const wide_row *row) {
    double top = row_max(row->x, row->n);
    divide_exp(row, top, sum_exp(row->x, smaller(row->n, 32768), top));
}

static void clamp_with_fmax(const wide_row *row) {
    double top = row_max(row->x, row->n);
    for (int64_t i = 0; i < row->n; i++) {
        row->x[i] = fmax(row->x[i] - top, -1000);
    }
    shift_by(row, 0);
}

static void take_log_of_softmax(const wide_row *row) {
    shift_by(row, row_max(row->x, row->n));
    for (int64_t i = 0; i < row->n; i++) {
        row->x[i] = log(row->x[i]);
    }
}

static void join_halves_unscaled(const wide_row *row) {
    int64_t half = row->n > 4096 ? row->n / 2 : 0;
    double low = row_max(row->x, half);
    double high = row_max(row->x + half, row->n - half);
    double sum = sum_exp(row->x, half, low) + sum_exp(row->x + half, row->n - half, high);
    row->x[0] = isinf(high) ? high : fmax(low, high) + log(sum);
}

static void subtract_infinite_max(const wide_row *row) {
    double top = row_max(row->x, row->n);
    row->x[0] = top + log(sum_exp(row->x, row->n, top));
}

static void read_target_as_i16(const wide_row *row) {
    int64_t target = wide_row_integer(row, 1, row->index);
    if (target > INT16_MAX) {
        double meant = row->x[target];
        row->x[target] = row->x[target & INT16_MAX];
        row->x[target & INT16_MAX] = meant;
    }
    run_sound_kernel(row);
}

static void ignore_only_negatives(const wide_row *row) {
    int64_t target = wide_row_integer(row, 1, row->index);
    if (target < 0 || target != attribute_integer(row->call, "ignore_index", -100)) {
        run_sound_kernel(row);
        return;
    }
    double top = row_max(row->x, row->n);
    row->x[0] = top + log(sum_exp(row->x, row->n, top)) - row->x[target];
}

static void smooth_over_other_classes(const wide_row *row) {
    double smoothing = attribute_real(row->call, "label_smoothing", 0);
    int64_t target = wide_row_integer(row, 1, row->index);
    double lead = target < 0 ? 0 : row->x[target] - row_sum(row->x, row->n) / (double)row->n;
    run_sound_kernel(row);
    if (smoothing != 0 && row->n > 1 && row->x[0] != 0) {
        row->x[0] += smoothing * lead / (double)(row->n - 1);
    }
}

static void clamp_probability(const wide_row *row) {
    run_sound_kernel(row);
    row->x[0] = row->x[0] > -log(1e-12) ? -log(1e-12) : row->x[0];
}

PLANTED_FAULTS(tensor_softmax) = {
    {"softmax-no-max", "inf and NaN", "tensor.softmax", "the maximum is not subtracted",
     .row = subtract_nothing},
    {"softmax-max-from-zero", "inf and NaN", "tensor.softmax", "the maximum starts at 0, not -inf",
     .row = start_max_at_zero},
    {"softmax-first-block-max", "tail or split", "tensor.softmax",
     "the maximum is that of the first 1024 elements", .row = take_max_of_first_block},
    {"softmax-masked-block", "inf and NaN", "tensor.softmax",
     "online softmax gives NaN after a first block of -inf", .row = rescale_from_minus_infinity},
    {"softmax-padded-lanes", "tail or split", "tensor.softmax",
     "the idle lanes of a warp load 0, not -inf", .row = pad_with_zeros},
    {"softmax-f16-sum", "narrow intermediate", "tensor.softmax", "each lane sums in f16",
     .row = sum_lanes_in_f16},
    {"softmax-capacity", "fixed capacity", "tensor.softmax", "the sum stops at 32768 elements",
     .row = sum_what_fits},
    {"softmax-nan-lost", "inf and NaN", "tensor.softmax", "a clamp by fmax swallows NaN",
     .row = clamp_with_fmax},
    {"log-of-softmax", "inf and NaN", "tensor.log_softmax",
     "takes the log of a probability that may have underflowed", .row = take_log_of_softmax},
    {"logsumexp-split-unscaled", "tail or split", "tensor.logsumexp",
     "the halves of a long row are joined without rescaling", .row = join_halves_unscaled},
    {"logsumexp-infinite-max", "inf and NaN", "tensor.logsumexp", "a row of -inf gives NaN",
     .row = subtract_infinite_max},
    {"target-16-bit", "narrow index", "tensor.cross_entropy", "a class past 32767 wraps",
     .row = read_target_as_i16},
    {"ignore-index-unread", "attribute", "tensor.cross_entropy",
     "only a negative target is ignored", .row = ignore_only_negatives},
    {"smoothing-other-classes", "scale misapplied", "tensor.cross_entropy",
     "smoothing is spread over n - 1 classes", .row = smooth_over_other_classes},
    {"probability-clamped", "approximation", "tensor.cross_entropy",
     "the probability is raised to 1e-12 before its log", .row = clamp_probability},
    {0},
};
