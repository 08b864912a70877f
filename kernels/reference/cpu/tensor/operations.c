#include "kernels/reference/cpu/tensor/operations.h"

#include "kernels/common/parts.h"

#include <float.h>
#include <math.h>

double row_sum(const double *x, int64_t n) {
    double sum = 0;
    for (int64_t i = 0; i < n; i++) {
        sum += x[i];
    }
    return sum;
}

double row_max(const double *x, int64_t n) {
    double top = -INFINITY;
    for (int64_t i = 0; i < n; i++) {
        top = x[i] > top ? x[i] : top;
    }
    return top;
}

double row_sum_exp(const double *x, int64_t n, double shift) {
    double sum = 0;
    for (int64_t i = 0; i < n; i++) {
        sum += exp(x[i] - shift);
    }
    return sum;
}

double row_sum_squares(const double *x, int64_t n, double centre) {
    double sum = 0;
    for (int64_t i = 0; i < n; i++) {
        sum += (x[i] - centre) * (x[i] - centre);
    }
    return sum;
}

static void softmax(const wide_row *row) {
    double top = row_max(row->x, row->n);
    for (int64_t i = 0; i < row->n; i++) {
        row->x[i] = exp(row->x[i] - top);
    }
    double sum = row_sum(row->x, row->n);
    for (int64_t i = 0; i < row->n; i++) {
        row->x[i] /= sum;
    }
}

static void log_softmax(const wide_row *row) {
    double top = row_max(row->x, row->n);
    double log_sum = log(row_sum_exp(row->x, row->n, top));
    for (int64_t i = 0; i < row->n; i++) {
        row->x[i] = row->x[i] - top - log_sum;
    }
}

static void logsumexp(const wide_row *row) {
    double top = row_max(row->x, row->n);
    double shift = isinf(top) ? 0 : top;
    row->x[0] = shift + log(row_sum_exp(row->x, row->n, shift));
}

static void cross_entropy(const wide_row *row) {
    int64_t target = wide_row_integer(row, 1, row->index);
    if (target == attribute_integer(row->call, "ignore_index", -100)) {
        row->x[0] = 0;
        return;
    }
    log_softmax(row);
    double smoothing = attribute_real(row->call, "label_smoothing", 0);
    double spread = smoothing == 0 ? 0 : smoothing * row_sum(row->x, row->n) / (double)row->n;
    row->x[0] = -(1 - smoothing) * row->x[target] - spread;
}

static void mean(const wide_row *row) {
    row->x[0] = row_sum(row->x, row->n) / (double)row->n;
}

static void var(const wide_row *row) {
    double centre = row_sum(row->x, row->n) / (double)row->n;
    int64_t freedom = row->n - attribute_integer(row->call, "ddof", 0);
    row->x[0] = row_sum_squares(row->x, row->n, centre) / (double)freedom;
}

static void cumsum(const wide_row *row) {
    bool integers = lanes_are_integers(row->call->inputs->dtype);
    for (int64_t i = 1; i < row->n; i++) {
        if (integers) {
            row->integers[i] += row->integers[i - 1];
        } else {
            row->x[i] += row->x[i - 1];
        }
    }
}

double norm_eps(const wide_row *row) {
    return attribute_real(row->call, "eps", assay_op_is(row->call, "tensor.rmsnorm") ? 1e-6 : 1e-5);
}

void norm_apply(const wide_row *row, double centre, double scale) {
    const double *w = wide_row_load(row, 1, 0);
    const double *b = row->call->input_count > 2 ? wide_row_load(row, 2, 0) : NULL;
    for (int64_t i = 0; i < row->n; i++) {
        row->x[i] = (row->x[i] - centre) * scale * w[i] + (b != NULL ? b[i] : -0.0);
    }
}

static void normalise(const wide_row *row, double centre) {
    double square = row_sum_squares(row->x, row->n, centre) / (double)row->n;
    norm_apply(row, centre, 1 / sqrt(square + norm_eps(row)));
}

static void layernorm(const wide_row *row) {
    normalise(row, row_sum(row->x, row->n) / (double)row->n);
}

static void rmsnorm(const wide_row *row) {
    normalise(row, 0);
}

static void gelu(const wide_row *row) {
    for (int64_t i = 0; i < row->n; i++) {
        row->x[i] *= erfc(-row->x[i] * M_SQRT1_2) / 2;
    }
}

/* (1 + tanh u) / 2 is the sigmoid of 2u, which does not cancel. */
static void gelu_tanh(const wide_row *row) {
    for (int64_t i = 0; i < row->n; i++) {
        double x = row->x[i];
        row->x[i] = x / (1 + exp(-2 * sqrt(M_2_PI) * (x + 0.044715 * x * x * x)));
    }
}

static void sigmoid(const wide_row *row) {
    for (int64_t i = 0; i < row->n; i++) {
        row->x[i] = 1 / (1 + exp(-row->x[i]));
    }
}

static void silu(const wide_row *row) {
    for (int64_t i = 0; i < row->n; i++) {
        row->x[i] /= 1 + exp(-row->x[i]);
    }
}

static void swiglu(const wide_row *row) {
    const double *up = wide_row_load(row, 1, row->index);
    silu(row);
    for (int64_t i = 0; i < row->n; i++) {
        row->x[i] *= up[i];
    }
}

void rope_rotate(const wide_row *row, int64_t position, int64_t half) {
    const double *cosines = wide_row_load(row, 1, position);
    const double *sines = wide_row_load(row, 2, position);
    for (int64_t i = 0; i < half; i++) {
        double low = row->x[i];
        double high = row->x[half + i];
        row->x[i] = low * cosines[i] - high * sines[i];
        row->x[half + i] = high * cosines[i] + low * sines[i];
    }
}

static void rope(const wide_row *row) {
    rope_rotate(row, row->index % row->call->inputs[1].shape[0], row->n / 2);
}

static void index_add(const wide_row *column) {
    bool integers = lanes_are_integers(column->call->inputs->dtype);
    double alpha = attribute_real(column->call, "alpha", 1);
    const lane *source = (const lane *)wide_row_load(column, 2, column->index);
    for (int64_t i = 0; i < column->call->inputs[1].shape[0]; i++) {
        int64_t at = wide_row_integer(column, 1, i);
        if (integers) {
            column->integers[at] += (uint64_t)(int64_t)alpha * source[i].bits;
        } else {
            column->x[at] += alpha * source[i].real;
        }
    }
}

attention_span attention_span_of(const wide_row *row) {
    const assay_tensor *q = &row->call->inputs[0];
    const assay_tensor *k = &row->call->inputs[1];
    int64_t queries = q->shape[q->ndim - 2];
    int64_t keys = k->shape[k->ndim - 2];
    int64_t group = q->shape[q->ndim - 3] / k->shape[k->ndim - 3];
    int64_t query = row->index % queries;
    bool causal = attribute_integer(row->call, "causal", 0) != 0;
    return (attention_span){.query = query,
                            .first_key = row->index / queries / group * keys,
                            .keys = causal && query < keys ? query + 1 : keys,
                            .scale = 1 / sqrt((double)row->n)};
}

double attention_score(const wide_row *row, attention_span span, int64_t key) {
    const double *k = wide_row_load(row, 1, span.first_key + key);
    double product = 0;
    for (int64_t i = 0; i < row->n; i++) {
        product += row->x[i] * k[i];
    }
    return product * span.scale;
}

/* The online softmax: what has been summed so far shrinks whenever a greater score comes. */
void attention_over(const wide_row *row, attention_span span) {
    double top = -DBL_MAX;
    double weights = 0;
    memset(row->scratch, 0, (size_t)row->n * sizeof *row->scratch);
    for (int64_t key = 0; key < span.keys; key++) {
        double score = attention_score(row, span, key);
        double shrink = score > top ? exp(top - score) : 1;
        top = fmax(top, score);
        double weight = exp(score - top);
        weights = weights * shrink + weight;
        const double *v = wide_row_load(row, 2, span.first_key + key);
        for (int64_t i = 0; i < row->n; i++) {
            row->scratch[i] = row->scratch[i] * shrink + weight * v[i];
        }
    }
    for (int64_t i = 0; i < row->n; i++) {
        row->x[i] = row->scratch[i] / weights;
    }
}

static void attention(const wide_row *row) {
    attention_over(row, attention_span_of(row));
}

const row_operation *row_operation_of(const assay_call *call) {
    static const row_operation operations[] = {
        {"softmax", "*n *n", softmax},
        {"log_softmax", "*n *n", log_softmax},
        {"logsumexp", "*n *", logsumexp},
        {"cross_entropy", "*n #* *", cross_entropy},
        {"mean", "*n *", mean},
        {"var", "*n *", var},
        {"cumsum", "*n *n", cumsum},
        {"layernorm", "*n n n *n", layernorm},
        {"rmsnorm", "*n n *n", rmsnorm},
        {"gelu", "*n *n", gelu},
        {"gelu_tanh", "*n *n", gelu_tanh},
        {"sigmoid", "*n *n", sigmoid},
        {"silu", "*n *n", silu},
        {"swiglu", "*n *n *n", swiglu},
        {"rope", "*sd sp sp *sd", rope},
        {"index_add", "md #n nd md", index_add},
        {"attention", "*hsd *gtd *gtd *hsd", attention},
    };
    for (size_t i = 0; i < sizeof operations / sizeof *operations; i++) {
        if (strcmp(operations[i].name, operation_of(call)) == 0) {
            return &operations[i];
        }
    }
    return NULL;
}
