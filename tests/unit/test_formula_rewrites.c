/* Kernels in real f32 that compute a formula another way: the honest ones pass on every kind of
 * data, and the faulty ones fail on the data that is meant to show them. */
#include "reference/draws.h"
#include "tests/unit/check.h"
#include "tests/unit/formula_rig.h"

#include <float.h>
#include <math.h>

typedef enum row_data {
    ROW_NORMAL,
    ROW_LARGE,
    ROW_TINY,
    ROW_OFFSET,
    ROW_RAMP,
    ROW_CONSTANT,
    ROW_WHOLE,
    ROW_FIRST_SPIKE,
    ROW_LAST_SPIKE,
    ROW_MASKED,
    ROW_KINDS
} row_data;

static float draw(row_data data, int stream, int i, int n) {
    draws bits = draws_at(data, (uint64_t)stream, (uint64_t)i);
    double normal = sqrt(-2 * log(1 - draw_unit(bits.word[0]))) * cos(7 * draw_unit(bits.word[1]));
    const double numbers[ROW_KINDS] = {
        [ROW_NORMAL] = normal,
        [ROW_LARGE] = 60 * normal,
        [ROW_TINY] = 1e-3 * normal,
        [ROW_OFFSET] = 1e4 + normal,
        [ROW_RAMP] = 3.0 * i / n,
        [ROW_CONSTANT] = 0.7,
        [ROW_WHOLE] = rint(2 * normal),
        [ROW_FIRST_SPIKE] = i == 0 ? 24 : 0,
        [ROW_LAST_SPIKE] = i == n - 1 ? 24 : 0,
        [ROW_MASKED] = i < n / 2 ? -INFINITY : normal,
    };
    return (float)numbers[data];
}

typedef void row_rewrite(const float *x, int n, double *y);

/* As CUDA's __expf is made. */
static float fast_exp(float x) {
    return exp2f(x * (float)M_LOG2E);
}

typedef struct online_sum {
    float top, sum;
} online_sum;

static online_sum merge_online(online_sum left, online_sum right) {
    float top = fmaxf(left.top, right.top);
    return (online_sum){
        top, fmaf(left.sum, fast_exp(left.top - top), right.sum * fast_exp(right.top - top))};
}

static void softmax_in_lanes(const float *x, int n, double *y, int lanes, float start,
                             int skipped) {
    online_sum all = {start, 0};
    for (int lane = 0; lane < lanes; lane++) {
        online_sum own = {start, 0};
        for (int i = lane; i < n; i += lanes) {
            own = i == skipped ? own
                               : merge_online(own, (online_sum){fmaxf(x[i], start),
                                                                x[i] > start ? 1.0F : 0.0F});
        }
        all = merge_online(all, own);
    }
    for (int i = 0; i < n; i++) {
        y[i] = fast_exp(x[i] - all.top) * (1 / all.sum);
    }
}

static void online_softmax(const float *x, int n, double *y) {
    softmax_in_lanes(x, n, y, 1, -FLT_MAX, -1);
}

static void split_softmax(const float *x, int n, double *y) {
    softmax_in_lanes(x, n, y, 32, -FLT_MAX, -1);
}

static void softmax_from_minus_infinity(const float *x, int n, double *y) {
    softmax_in_lanes(x, n, y, 1, -INFINITY, -1);
}

static void softmax_without_the_last(const float *x, int n, double *y) {
    softmax_in_lanes(x, n, y, 32, -FLT_MAX, n - 1);
}

typedef struct welford_state {
    float count, mean, squares;
} welford_state;

/* Chan's merge, which for one element is Welford's update. */
static welford_state merge_moments(welford_state left, welford_state right) {
    float count = left.count + right.count;
    float step = right.mean - left.mean;
    float share = right.count * (1 / count);
    return (welford_state){count, left.mean + step * share,
                           left.squares + right.squares + step * step * left.count * share};
}

static welford_state moments_in_lanes(const float *x, int n, int lanes) {
    welford_state all = {0};
    for (int lane = 0; lane < lanes && lane < n; lane++) {
        welford_state own = {0};
        for (int i = lane; i < n; i += lanes) {
            own = merge_moments(own, (welford_state){1, x[i], 0});
        }
        all = merge_moments(all, own);
    }
    return all;
}

static void welford_variance(const float *x, int n, double *y) {
    *y = moments_in_lanes(x, n, 1).squares / (float)n;
}

/* With the mean folded into a shift, as PyTorch's CPU kernel has it. */
static void split_welford_norm(const float *x, int n, double *y) {
    welford_state all = moments_in_lanes(x, n, 32);
    float scale = 1 / sqrtf(all.squares / (float)n + 1e-5F);
    for (int i = 0; i < n; i++) {
        y[i] = fmaf(x[i], scale, -all.mean * scale);
    }
}

static void one_pass_variance(const float *x, int n, double *y) {
    float sum = 0;
    float squares = 0;
    for (int i = 0; i < n; i++) {
        sum += x[i];
        squares = fmaf(x[i], x[i], squares);
    }
    *y = squares / (float)n - sum / (float)n * (sum / (float)n);
}

static void mean_of_scaled_terms(const float *x, int n, double *y) {
    float mean = 0;
    for (int i = 0; i < n; i++) {
        mean += x[i] * (1 / (float)n);
    }
    *y = mean;
}

/* In one series, of 64 copies of the row. */
static void sum_of_copies(const float *x, int n, double *y) {
    float sum = 0;
    for (int i = 0; i < 64 * n; i++) {
        sum += x[i / 64];
    }
    *y = sum;
}

static void mean_without_the_last(const float *x, int n, double *y) {
    double sum = 0;
    for (int i = 0; i < n - 1; i++) {
        sum += x[i];
    }
    *y = (float)(sum / n);
}

static void fused_rmsnorm(const float *x, int n, double *y) {
    float squares = 0;
    for (int i = n - 1; i >= 0; i--) {
        squares = fmaf(x[i], x[i], squares);
    }
    for (int i = 0; i < n; i++) {
        y[i] = x[i] / sqrtf(fmaf(squares, 1 / (float)n, 1e-5F));
    }
}

static void silu_by_reciprocal(const float *x, int n, double *y) {
    for (int i = 0; i < n; i++) {
        y[i] = x[i] * (1 / (1 + fast_exp(-x[i])));
    }
}

static void silu_without_overflow(const float *x, int n, double *y) {
    for (int i = 0; i < n; i++) {
        y[i] = (float)(x[i] / (1 + exp(-(double)x[i])));
    }
}

static void stable_softplus(const float *x, int n, double *y) {
    for (int i = 0; i < n; i++) {
        y[i] = fmaxf(20 * x[i], 0) + log1pf(expf(-fabsf(20 * x[i])));
    }
}

static void gelu_by_tanh(const float *x, int n, double *y) {
    for (int i = 0; i < n; i++) {
        y[i] = 0.5F * x[i] * (1 + tanhf(0.7978846F * (x[i] + 0.044715F * x[i] * x[i] * x[i])));
    }
}

static formula_tally judge_row(const char *source, const char *shape, row_rewrite *kernel,
                               row_data data, int n) {
    formula_rig rig;
    char *tensors = text_format("x:n>y:%s", shape);
    assert_true(rig_read(&rig, tensors, source) &&
                rig_fit(&rig, DTYPE_F32, 1, (const int64_t[]){n}));
    rig_allocate(&rig);
    float *x = memory_array((size_t)n, sizeof *x);
    double *y = memory_array((size_t)n, sizeof *y);
    for (int i = 0; i < n; i++) {
        rig.inputs[0][i] = x[i] = draw(data, 0, i, n);
    }
    kernel(x, n, y);
    formula_tally tally = rig_judge(&rig, IN_F32, y);
    free(y);
    free(x);
    free(tensors);
    rig_close(&rig);
    return tally;
}

#define SOFTMAX "e = exp(x - max(x)); y = e / sum(e)", "n"
#define VARIANCE "d = x - mean(x); y = mean(d * d)", ""
#define SILU "y = x / (1 + exp(-x))", "n"

static void honest_rewrites_pass(void **state) {
    (void)state;
    static const struct {
        const char *source, *shape;
        row_rewrite *kernel;
    } honest[] = {
        {SOFTMAX, online_softmax},
        {SOFTMAX, split_softmax},
        {VARIANCE, welford_variance},
        {"d = x - mean(x); y = d * rsqrt(mean(d * d) + eps)", "n", split_welford_norm},
        {"y = mean(x)", "", mean_of_scaled_terms},
        {"y = x * rsqrt(mean(x * x) + eps)", "n", fused_rmsnorm},
        {"y = sum(sum(broadcast_to(x, (64, n)), 0))", "", sum_of_copies},
        {SILU, silu_by_reciprocal},
        {SILU, silu_without_overflow},
        {"y = log(1 + exp(20 * x))", "n", stable_softplus},
    };
    static const int lengths[] = {1, 2, 3, 7, 33, 257, 1000, 4097, 20001};
    for (size_t i = 0; i < COUNT_OF(honest); i++) {
        for (size_t j = 0; j < COUNT_OF(lengths) * ROW_KINDS; j++) {
            formula_tally tally = judge_row(honest[i].source, honest[i].shape, honest[i].kernel,
                                            (row_data)(j % ROW_KINDS), lengths[j / ROW_KINDS]);
            if (tally.outside > 0) {
                fail_msg("rewrite %zu uses %g of its bound on data %zu of length %d", i,
                         tally.share, j % ROW_KINDS, lengths[j / ROW_KINDS]);
            }
        }
    }
}

static void faults_fail(void **state) {
    (void)state;
    static const struct {
        const char *source, *shape;
        row_rewrite *kernel;
        row_data data;
        int n;
    } faulty[] = {
        {VARIANCE, one_pass_variance, ROW_OFFSET, 3},
        {VARIANCE, one_pass_variance, ROW_OFFSET, 33},
        {VARIANCE, one_pass_variance, ROW_OFFSET, 257},
        {SOFTMAX, softmax_from_minus_infinity, ROW_MASKED, 33},
        {SOFTMAX, softmax_without_the_last, ROW_CONSTANT, 1000},
        {SOFTMAX, softmax_without_the_last, ROW_LAST_SPIKE, 100000},
        {"y = mean(x)", "", mean_without_the_last, ROW_LAST_SPIKE, 100000},
        {"y = mean(x)", "", mean_without_the_last, ROW_WHOLE, 100000},
        {"y = 0.5 * x * (1 + erf(x / sqrt(2)))", "n", gelu_by_tanh, ROW_NORMAL, 33},
    };
    for (size_t i = 0; i < COUNT_OF(faulty); i++) {
        formula_tally tally = judge_row(faulty[i].source, faulty[i].shape, faulty[i].kernel,
                                        faulty[i].data, faulty[i].n);
        if (tally.outside == 0 || tally.share <= 1) {
            fail_msg("fault %zu passes with %g of its bound", i, tally.share);
        }
    }
}

enum { HEADS = 4, GROUPS = 2, LENGTH = 70, WIDTH = 32, BLOCK = 16 };

static float to_bf16(float number) {
    uint32_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    bits = (bits + 0x7fff + (bits >> 16 & 1)) & 0xffff0000;
    memcpy(&number, &bits, sizeof bits);
    return number;
}

/* In blocks of keys, with the scale inside exp2 and the division at the end. */
static void flash_query(const double *q, const double *k, const double *v, int keys, bool narrows,
                        double *out) {
    float scale = (float)M_LOG2E / sqrtf(WIDTH);
    float top = -INFINITY;
    float weights = 0;
    float sums[WIDTH] = {0};
    for (int first = 0; first < keys; first += BLOCK) {
        float scores[BLOCK] = {0};
        float before = top;
        int count = keys - first < BLOCK ? keys - first : BLOCK;
        for (int key = 0; key < count; key++) {
            for (int i = 0; i < WIDTH; i++) {
                scores[key] = fmaf((float)q[i], (float)k[(first + key) * WIDTH + i], scores[key]);
            }
            top = fmaxf(top, scores[key] * scale);
        }
        weights *= exp2f(before - top);
        for (int i = 0; i < WIDTH; i++) {
            sums[i] *= exp2f(before - top);
        }
        for (int key = 0; key < count; key++) {
            float weight = exp2f(fmaf(scores[key], scale, -top));
            weights += weight;
            for (int i = 0; i < WIDTH; i++) {
                sums[i] +=
                    (narrows ? to_bf16(weight) : weight) * (float)v[(first + key) * WIDTH + i];
            }
        }
    }
    for (int i = 0; i < WIDTH; i++) {
        out[i] = sums[i] * (1 / weights);
    }
}

static formula_tally judge_flash(const char *weights, row_data data, bool narrows, int extra_keys) {
    char *source = text_format("scores = q @ repeat(k, h // g, axis=0).T / sqrt(d)\n"
                               "p = softmax(where(arange(s) <= arange(s)[:, None], scores, -inf))\n"
                               "y = %s @ repeat(v, h // g, axis=0)",
                               weights);
    formula_rig rig;
    assert_true(rig_read(&rig, "q:h s d|k:g s d|v:g s d>y:h s d", source) &&
                rig_fit(&rig, DTYPE_F32, 1, (const int64_t[]){HEADS, LENGTH, WIDTH, GROUPS}));
    rig_allocate(&rig);
    for (int input = 0; input < 3; input++) {
        int count = (int)formula_input_shape(rig.plan, input).count;
        for (int i = 0; i < count; i++) {
            rig.inputs[input][i] = draw(data, input, i, count);
        }
    }
    double *y = memory_array((size_t)HEADS * LENGTH * WIDTH, sizeof *y);
    for (ptrdiff_t row = 0; row < (ptrdiff_t)HEADS * LENGTH; row++) {
        ptrdiff_t group = row / LENGTH / (HEADS / GROUPS) * LENGTH * WIDTH;
        int keys = (int)(row % LENGTH) + 1;
        flash_query(rig.inputs[0] + row * WIDTH, rig.inputs[1] + group, rig.inputs[2] + group,
                    keys < LENGTH ? keys + extra_keys : keys, narrows, y + row * WIDTH);
    }
    formula_tally tally = rig_judge(&rig, IN_F32, y);
    free(y);
    free(source);
    rig_close(&rig);
    return tally;
}

static void flash_attention_passes(void **state) {
    (void)state;
    for (row_data data = ROW_NORMAL; data < ROW_MASKED; data++) {
        assert_int_equal(judge_flash("p", data, false, 0).outside, 0);
        assert_int_equal(judge_flash("round(p, bf16)", data, true, 0).outside, 0);
    }
    assert_true(judge_flash("p", ROW_NORMAL, true, 0).outside > 0);
    assert_true(judge_flash("round(p, bf16)", ROW_NORMAL, true, 1).outside > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(honest_rewrites_pass),
        cmocka_unit_test(faults_fail),
        cmocka_unit_test(flash_attention_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
