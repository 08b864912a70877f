/* Faults of attention. */
#include "kernels/planted/host/tensor_fault.h"

enum { KEY_TILE = 64 };

static bool is_causal(const wide_row *row) {
    return attribute_integer(row->call, "causal", 0) != 0;
}

/* Counts from the last axis: 2 is the sequence and 3 the heads. */
static int64_t extent_of(const wide_row *row, int input, int from_last) {
    const assay_tensor *tensor = &row->call->inputs[input];
    return tensor->shape[tensor->ndim - from_last];
}

static void see_one_key_ahead(const wide_row *row) {
    attention_span span = attention_span_of(row);
    span.keys = smaller(span.keys + 1, extent_of(row, 1, 2));
    attention_over(row, span);
}

static void align_mask_at_end(const wide_row *row) {
    attention_span span = attention_span_of(row);
    int64_t extra = extent_of(row, 1, 2) - extent_of(row, 0, 2);
    span.keys += is_causal(row) && extra > 0 ? extra : 0;
    attention_over(row, span);
}

static void take_head_modulo_groups(const wide_row *row) {
    attention_span span = attention_span_of(row);
    int64_t head = row->index / extent_of(row, 0, 2);
    int64_t heads = extent_of(row, 0, 3);
    int64_t groups = extent_of(row, 1, 3);
    span.first_key = (head / heads * groups + head % groups) * extent_of(row, 1, 2);
    attention_over(row, span);
}

static void scale_by_padded_head(const wide_row *row) {
    attention_span span = attention_span_of(row);
    span.scale = 1 / sqrt(exp2(ceil(log2((double)row->n))));
    attention_over(row, span);
}

static void drop_last_tile(const wide_row *row) {
    attention_span span = attention_span_of(row);
    span.keys -= !is_causal(row) && span.keys > KEY_TILE ? span.keys % KEY_TILE : 0;
    attention_over(row, span);
}

static void attend_to_padding(const wide_row *row) {
    attention_span span = attention_span_of(row);
    double sum = 0;
    for (int64_t key = 0; key < span.keys; key++) {
        sum += exp(attention_score(row, span, key));
    }
    attention_over(row, span);
    double idle = is_causal(row) ? 0 : (double)padding(span.keys, KEY_TILE);
    for (int64_t i = 0; idle > 0 && i < row->n; i++) {
        row->x[i] /= 1 + idle / sum;
    }
}

/* Each tile is weighed against the greatest score so far, but earlier tiles never shrink. */
static void forget_to_rescale(const wide_row *row) {
    attention_span span = attention_span_of(row);
    double top = -INFINITY;
    double weights = 0;
    memset(row->scratch, 0, (size_t)row->n * sizeof *row->scratch);
    for (int64_t first = 0; first < span.keys; first += KEY_TILE) {
        double scores[KEY_TILE];
        int64_t count = smaller(KEY_TILE, span.keys - first);
        for (int64_t key = 0; key < count; key++) {
            scores[key] = attention_score(row, span, first + key);
        }
        double higher = fmax(top, row_max(scores, count));
        weights = weights * exp(top - higher) + row_sum_exp(scores, count, higher);
        top = higher;
        for (int64_t key = 0; key < count; key++) {
            const double *v = wide_row_load(row, 2, span.first_key + first + key);
            double weight = exp(scores[key] - top);
            for (int64_t i = 0; i < row->n; i++) {
                row->scratch[i] += weight * v[i];
            }
        }
    }
    for (int64_t i = 0; i < row->n; i++) {
        row->x[i] = row->scratch[i] / weights;
    }
}

static void scale_query_in_bf16(const wide_row *row) {
    attention_span span = attention_span_of(row);
    for (int64_t i = 0; i < row->n; i++) {
        row->x[i] = as_bf16(row->x[i] * span.scale);
    }
    span.scale = 1;
    attention_over(row, span);
}

PLANTED_FAULTS(tensor_attention) = {
    {"causal-off-by-one", "mask", "tensor.attention", "a query sees the key after its own",
     .row = see_one_key_ahead},
    {"causal-from-the-end", "mask", "tensor.attention",
     "the mask is aligned to the last key, not the first", .row = align_mask_at_end},
    {"wrong-head-group", "stride or overlap", "tensor.attention",
     "query heads take the key heads in turn", .row = take_head_modulo_groups},
    {"scale-of-padded-head", "scale misapplied", "tensor.attention",
     "the scale is that of the next power of two", .row = scale_by_padded_head},
    {"last-keys-dropped", "tail or split", "tensor.attention", "keys end at the last whole tile",
     .row = drop_last_tile},
    {"padded-keys-scored", "mask", "tensor.attention", "the keys that fill a tile score 0",
     .row = attend_to_padding},
    {"output-not-rescaled", "tail or split", "tensor.attention",
     "a new maximum rescales the weights' sum but not the output", .row = forget_to_rescale},
    {"query-scaled-in-bf16", "narrow intermediate", "tensor.attention",
     "the scaled query is rounded to bf16", .row = scale_query_in_bf16},
    {0},
};
