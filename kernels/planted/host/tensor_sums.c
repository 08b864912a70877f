/* Faults of mean, var, cumsum, index_add and the norms. */
#include "kernels/planted/host/tensor_fault.h"

static double mean_of(const double *x, int64_t n) {
    return row_sum(x, n) / (double)n;
}

static double variance_of(const wide_row *row) {
    return row_sum_squares(row->x, row->n, mean_of(row->x, row->n)) / (double)row->n;
}

/* Each of `lanes` partial sums is kept in f32. */
static double sum_in_lanes(const wide_row *row, int lanes) {
    double partial[WARP] = {0};
    for (int64_t i = 0; i < row->n; i++) {
        partial[i % lanes] = (float)(partial[i % lanes] + row->x[i]);
    }
    return row_sum(partial, lanes);
}

/* The sums are as good as f32 can hold, so all the harm is the subtraction's. */
static double one_pass_variance(const wide_row *row) {
    float mean = (float)mean_of(row->x, row->n);
    float square = (float)(row_sum_squares(row->x, row->n, 0) / (double)row->n);
    return square - mean * mean;
}

static double freedom_of(const wide_row *row) {
    return (double)(row->n - attribute_integer(row->call, "ddof", 0));
}

static void lose_tail(const wide_row *row) {
    row->x[0] = row_sum(row->x, row->n > 4096 ? row->n / 8 * 8 : row->n) / (double)row->n;
}

static void count_in_16_bits(const wide_row *row) {
    row->x[0] = row_sum(row->x, (uint16_t)row->n) / (double)row->n;
}

static void average_block_means(const wide_row *row) {
    double sum = 0;
    double blocks = 0;
    for (int64_t at = 0; at < row->n; at += BLOCK, blocks++) {
        sum += mean_of(row->x + at, smaller(BLOCK, row->n - at));
    }
    row->x[0] = sum / blocks;
}

static void split_small_batches(const wide_row *row) {
    bool few_rows = assay_element_count(row->call->outputs) < 256;
    row->x[0] = sum_in_lanes(row, few_rows ? WARP : 1) / (double)row->n;
}

static void var_in_one_pass(const wide_row *row) {
    row->x[0] = one_pass_variance(row) * (double)row->n / freedom_of(row);
}

static void ignore_ddof(const wide_row *row) {
    row->x[0] = variance_of(row);
}

static void merge_without_means(const wide_row *row) {
    double squares = 0;
    for (int64_t at = 0; at < row->n; at += BLOCK) {
        int64_t count = smaller(BLOCK, row->n - at);
        squares += row_sum_squares(row->x + at, count, mean_of(row->x + at, count));
    }
    row->x[0] = squares / freedom_of(row);
}

static void carry_one_block(const wide_row *row) {
    double carry = 0;
    double own = 0;
    for (int64_t i = 0; i < row->n; i++) {
        if (i % 2048 == 0) {
            carry = own;
            own = 0;
        }
        own += row->x[i];
        row->x[i] = carry + own;
    }
}

static void carry_in_bf16(const wide_row *row) {
    for (int64_t i = 1; i < row->n; i++) {
        row->x[i] += i % BLOCK == 0 ? as_bf16(row->x[i - 1]) : row->x[i - 1];
    }
}

static void scan_by_subtracting(const wide_row *row) {
    double rest = (float)row_sum(row->x, row->n);
    for (int64_t i = row->n - 1; i >= 0; i--) {
        double element = row->x[i];
        row->x[i] = rest;
        rest -= element;
    }
}

static void keep_last_of_repeats(const wide_row *column) {
    const double *source = wide_row_load(column, 2, column->index);
    memcpy(column->scratch, column->x, (size_t)column->n * sizeof *column->x);
    for (int64_t i = 0; i < column->call->inputs[1].shape[0]; i++) {
        int64_t at = wide_row_integer(column, 1, i);
        column->x[at] = column->scratch[at] + attribute_real(column->call, "alpha", 1) * source[i];
    }
}

static void index_in_16_bits(const wide_row *column) {
    const double *source = wide_row_load(column, 2, column->index);
    for (int64_t i = 0; i < column->call->inputs[1].shape[0]; i++) {
        column->x[(uint16_t)wide_row_integer(column, 1, i)] +=
            attribute_real(column->call, "alpha", 1) * source[i];
    }
}

static void scale_x_too(const wide_row *column) {
    for (int64_t i = 0; i < column->n; i++) {
        column->x[i] *= attribute_real(column->call, "alpha", 1);
    }
    run_sound_kernel(column);
}

static void layernorm_with(const wide_row *row, double variance, double eps) {
    norm_apply(row, mean_of(row->x, row->n), 1 / sqrt(variance + eps));
}

static void layernorm_in_one_pass(const wide_row *row) {
    double variance = one_pass_variance(row);
    layernorm_with(row, variance < 0 ? 0 : variance, norm_eps(row));
}

static void add_eps_to_root(const wide_row *row) {
    layernorm_with(row, pow(sqrt(variance_of(row)) + norm_eps(row), 2), 0);
}

static void fix_eps(const wide_row *row) {
    layernorm_with(row, variance_of(row), 1e-5);
}

static void centre_idle_lanes(const wide_row *row) {
    double idle = (double)padding(row->n, WARP) * pow(mean_of(row->x, row->n), 2);
    layernorm_with(row, variance_of(row) + idle / (double)row->n, norm_eps(row));
}

static void unbias_variance(const wide_row *row) {
    double n = (double)row->n;
    layernorm_with(row, variance_of(row) * n / fmax(n - 1, 1), norm_eps(row));
}

static void keep_scale_in_bf16(const wide_row *row) {
    norm_apply(row, mean_of(row->x, row->n), as_bf16(1 / sqrt(variance_of(row) + norm_eps(row))));
}

static void lose_eps(const wide_row *row) {
    double square = row_sum_squares(row->x, row->n, 0) / (double)row->n;
    norm_apply(row, 0, square == 0 ? 0 : 1 / sqrt(square));
}

static void square_in_f16(const wide_row *row) {
    double sum = 0;
    for (int64_t i = 0; i < row->n; i++) {
        sum += as_f16(row->x[i] * row->x[i]);
    }
    norm_apply(row, 0, 1 / sqrt(sum / (double)row->n + norm_eps(row)));
}

static void divide_by_padded_length(const wide_row *row) {
    double length = (double)(row->n + padding(row->n, 8));
    norm_apply(row, 0, 1 / sqrt(row_sum_squares(row->x, row->n, 0) / length + norm_eps(row)));
}

PLANTED_FAULTS(tensor_sums) = {
    {"mean-tail-lost", "tail or split", "tensor.mean", "a long row ends at its last whole vector",
     .row = lose_tail},
    {"mean-count-16-bit", "narrow index", "tensor.mean", "the loop's end is cut to 16 bits",
     .row = count_in_16_bits},
    {"mean-of-means", "tail or split", "tensor.mean", "a short last block counts as a whole one",
     .row = average_block_means},
    {"mean-order-by-batch", "batch dependence", "tensor.mean",
     "sums in another order from 256 rows up", .row = split_small_batches},
    {"var-one-pass", "cancellation", "tensor.var", "the mean square less the squared mean",
     .row = var_in_one_pass},
    {"var-ddof-unread", "attribute", "tensor.var", "always divides by n", .row = ignore_ddof},
    {"var-merge-without-means", "tail or split", "tensor.var",
     "blocks are merged as if their means were equal", .row = merge_without_means},
    {"scan-carry-one-block", "tail or split", "tensor.cumsum",
     "a block gets the total of only the one before it", .row = carry_one_block},
    {"scan-carry-bf16", "narrow intermediate", "tensor.cumsum", "blocks pass on their sum in bf16",
     .row = carry_in_bf16},
    {"scan-by-subtracting", "cancellation", "tensor.cumsum", "each sum is the total less the rest",
     .row = scan_by_subtracting},
    {"repeated-index-lost", "stride or overlap", "tensor.index_add",
     "of the rows with one index, only the last is added", .row = keep_last_of_repeats},
    {"index-16-bit", "narrow index", "tensor.index_add", "an index is cut to 16 bits",
     .row = index_in_16_bits},
    {"alpha-scales-both", "scale misapplied", "tensor.index_add", "alpha multiplies x as well",
     .row = scale_x_too},
    {"layernorm-one-pass", "cancellation", "tensor.layernorm",
     "the variance is the mean square less the squared mean", .row = layernorm_in_one_pass},
    {"eps-outside-root", "scale misapplied", "tensor.layernorm", "eps is added after the root",
     .row = add_eps_to_root},
    {"eps-unread", "attribute", "tensor.layernorm", "eps is always 1e-5", .row = fix_eps},
    {"layernorm-padded-lanes", "tail or split", "tensor.layernorm",
     "idle lanes add the squared mean to the variance", .row = centre_idle_lanes},
    {"layernorm-unbiased", "scale misapplied", "tensor.layernorm", "the variance divides by n - 1",
     .row = unbias_variance},
    {"layernorm-scale-bf16", "narrow intermediate", "tensor.layernorm",
     "the reciprocal root is kept in bf16", .row = keep_scale_in_bf16},
    {"eps-lost", "narrow intermediate", "tensor.rmsnorm", "a test for zero stands in for eps",
     .row = lose_eps},
    {"rmsnorm-f16-squares", "narrow intermediate", "tensor.rmsnorm", "squares are taken in f16",
     .row = square_in_f16},
    {"rmsnorm-padded-length", "tail or split", "tensor.rmsnorm",
     "divides by the length in whole vectors", .row = divide_by_padded_length},
    {0},
};
