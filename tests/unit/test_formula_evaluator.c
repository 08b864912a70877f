/* What the evaluator allows at single elements, and how it goes through large tensors. */
#include "tests/unit/check.h"
#include "tests/unit/formula_rig.h"

#include <malloc.h>
#include <math.h>

static void open_row(formula_rig *rig, const char *tensors, const char *source, dtype_id type,
                     const double *x, int64_t n) {
    if (!rig_read(rig, tensors, source) || !rig_fit(rig, type, 1, &n)) {
        fail_msg("%s: %s", source, rig->why.text);
    }
    rig_allocate(rig);
    memcpy(rig->inputs[0], x, (size_t)n * sizeof *x);
}

static void elements_allow_what_honest_arithmetic_gives(void **state) {
    (void)state;
    static const struct {
        const char *output, *source;
        double x[3];
        double passes[2], fails;
        working_precision working;
    } cases[] = {
        /* Whole numbers are exact, as far as the working precision holds them. */
        {"y", "y = sum(x * x) - x[0]", {3, -4, 5}, {47, 47}, 47 + 0x1p-18, WORKING_F32},
        {"y", "y = x @ x", {3, -4, 5}, {50, 50}, 50 - 0x1p-18, WORKING_TF32},
        {"y", "y = sum(x)", {256, 1, 1}, {256, 258}, 250, WORKING_BF16},
        {"y", "y = x @ x", {1 + 0x1p-11, 0, 0}, {1, 1 + 0x1p-10}, 0.99, WORKING_TF32},
        {"y", "y = x @ x", {1 + 0x1p-11, 0, 0}, {1 + 0x1p-10, 1 + 0x1p-10}, 1, WORKING_F32},
        /* A factor may be applied to the terms of a sum. */
        {"y", "y = x[:2] @ x[1:] / sqrt(3)", {900, 7, -900}, {0, 0x1p-12}, 0.5, WORKING_F32},
        /* Brackets fix an order. */
        {"y", "y = x[0] + x[1] + x[2]", {1e8, -1e8, 0.5}, {0, 0.5}, 100, WORKING_F32},
        {"y", "y = (x[0] + x[1]) + x[2]", {1e8, -1e8, 0.5}, {0.5, 0.5}, 0, WORKING_F32},
        {"y",
         "y = sum(sum(stack([x[:2], x[2] * ones(2)], 0)), 0)",
         {1e7, -1e7, 0.25},
         {0, 0.5},
         9,
         WORKING_F32},
        /* Overflow, underflow and flushing. */
        {"y", "y = x[0] * x[0] / x[0]", {0x1p70}, {0x1p70, INFINITY}, 0, WORKING_F32},
        {"y", "y = x[0] * x[1]", {0x1p-130, 0x1p100}, {0, 0x1p-30}, 1e-8, WORKING_F32},
        {"y", "y = log(exp(x[0]))", {1000}, {1000, INFINITY}, NAN, WORKING_F32},
        {"y/f16", "y = x[0] * x[1]", {300, 300}, {INFINITY, INFINITY}, 65504, WORKING_F32},
        {"y/e4m3", "y = x[0] * x[1]", {300, 300}, {448, NAN}, 416, WORKING_F32},
        /* The output's own rounding is to nearest even. */
        {"y/bf16", "y = sum(x)", {256, 3, 0}, {260, 260}, 258, WORKING_F32},
        {"y/i8", "y = rint(x[0] / x[1])", {7, 2}, {3, 4}, 6, WORKING_F32},
        {"y/i8", "y = rint(x[0] / x[1])", {7, 3}, {2, 2}, 3, WORKING_F32},
        {"y/i8", "y = sum(arange(n) + 100)", {0}, {47, 47}, 127, WORKING_BF16},
        {"y/i32", "y = sum(arange(10000))", {0}, {49995000, 49995000}, 49995001, WORKING_F32},
        /* A comparison that rounding may turn. */
        {"y", "y = where(x[0] / x[1] < x[2], 5, 7)", {6, 3, 2}, {5, 7}, 4, WORKING_F32},
        {"y", "y = where(x[0] / x[1] < x[2], 5, 7)", {6, 3, 3}, {5, 5}, 7, WORKING_F32},
        /* NaN and the infinities. */
        {"y", "y = sum(x)", {1, NAN, 2}, {NAN, NAN}, 3, WORKING_F32},
        {"y", "y = sum(x)", {1, INFINITY, 2}, {INFINITY, INFINITY}, NAN, WORKING_F32},
        {"y", "y = max(x)", {1, NAN, 2}, {2, NAN}, 1, WORKING_F32},
        {"y", "y = softmax(x)[0]", {-INFINITY, 1, 2}, {0, -0.0}, 1e-38, WORKING_F32},
        {"y", "y = sum(where(isnan(x), 0, x))", {1, NAN, 2}, {3, 3}, NAN, WORKING_F32},
        {"y", "y = take(x, x[0])", {3, 1, 2}, {0, NAN}, 0, WORKING_COUNT},
        {"y/i64", "y = argmax(x)", {NAN, 1, 2}, {0, 2}, -5, WORKING_F32},
        {"y/i64", "y = argmax(x)", {2, 1, 2}, {0, 0}, 2, WORKING_F32},
        /* A variance that is all doubt still has a root. */
        {"y", "y = rsqrt(var(x) + eps)", {1e7, 1e7, 1e7}, {316.22775F, 1}, NAN, WORKING_F32},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        __auto_type one = &cases[i / 2];
        bool is_free = one->working == WORKING_COUNT;
        formula_settings settings = {.working = is_free ? WORKING_F32 : one->working,
                                     .with_mpfr = i % 2};
        char *tensors = text_format("x:n>%s:", one->output);
        formula_rig rig;
        open_row(&rig, tensors, one->source, DTYPE_F32, one->x, 3);
        formula_element known = rig_element(&rig, settings, 0);
        if (!formula_allows(&known, one->passes[0]) || !formula_allows(&known, one->passes[1]) ||
            formula_allows(&known, one->fails) != is_free) {
            fail_msg("%s allows %.9g to %.9g%s", one->source, known.least, known.greatest,
                     known.may_be_nan ? " and NaN" : "");
        }
        assert_int_equal(rig_judge(&rig, settings, &one->passes[0]).outside, 0);
        assert_int_equal(rig_judge(&rig, settings, &one->fails).outside, !is_free);
        assert_int_equal(rig_judge(&rig, settings, &one->fails).unbounded, is_free);
        rig_close(&rig);
        free(tensors);
    }
}

static void a_depth_tightens_a_sum_and_the_step_is_named(void **state) {
    (void)state;
    double x[4096];
    for (size_t i = 0; i < COUNT_OF(x); i++) {
        x[i] = 0.75;
    }
    formula_rig rig;
    open_row(&rig, "x:n>y:", "h = x\ny = log1p(sum(h))", DTYPE_F32, x, COUNT_OF(x));
    formula_settings settings = {rig_fetch, &rig, WORKING_F32, .depth = 0};
    formula_step_share largest = formula_largest_step(rig.plan, &settings, 0, 0);
    assert_int_equal(largest.length, 6);
    assert_memory_equal(largest.source, "sum(h)", 6);
    assert_true(largest.place.line == 2 && largest.place.column == 11 && largest.share > 0.95);
    double any_order = rig_element(&rig, settings, 0).bound;
    settings.depth = 12;
    assert_true(rig_element(&rig, settings, 0).bound < any_order / 40);
    largest = formula_largest_step(rig.plan, &settings, 0, 0);
    assert_memory_equal(largest.source, "log1p(sum(h))", 13);
    rig_close(&rig);
}

static void a_tally_gives_the_worst_share(void **state) {
    (void)state;
    formula_rig rig;
    open_row(&rig, "x:n>y:n", "y = round(x, bf16)", DTYPE_F32,
             (const double[]){1.5 + 0x1p-20, 0, 1 + 0x1p-20}, 3);
    formula_tally tally = rig_judge(&rig, IN_F32, (const double[]){1.5, 0, 1 + 0x1p-9});
    assert_true(tally.judged == 3 && tally.outside == 0 && tally.reject_zero == 2);
    assert_true(tally.worst == 2 && fabs(tally.share - 0.5) < 1e-3);
    tally = rig_judge(&rig, IN_F32, (const double[]){1.5, 1e-30F, 2});
    assert_true(tally.outside == 2 && tally.worst == 1 && tally.share == INFINITY);
    rig_close(&rig);
}

/* Each pair computes the same whole numbers in two ways, so the pieces must line up. */
static void large_tensors_go_by_in_pieces(void **state) {
    (void)state;
    static const char *const differences[] = {
        "y = cumsum(x) + flip(cumsum(x[:, ::-1])) - x - sum(x)",
        "y = cumsum(x, 0) + cumsum(x[::-1], 0)[::-1] - x - sum(x.T, 1).T",
        "y = concat(x[:, 7:], x[:, :7]) - roll(x, -7)",
        "y = reshape(reshape(x.T, -1), n, ...).T - x",
        "y = x * 0 + sum(x[:, ::97]) - sum(where(arange(n) % 97 == 0, x, 0))",
        "y = x * 0 + sum(x, (0, 1)) - sum(sum(x), 0) + max(x, (0, 1)) - max(max(x, 0))",
        "i = arange(n) * 7919 % n; y = scatter_add(-x, i, take(x, i), axis=1)",
        "i = arange(batch) * 7919 % batch; y = scatter_add(-x, i, x[i], axis=0)",
        "y = x[:, :5] @ x[:5] - sum(x[:, :5, None] * x[:5], 1, keepdims=False)",
        "y = x * 0 + sum(x @ x[:5].T) - sum(x * sum(x[:5], 0))",
    };
    static const int64_t shapes[][2] = {{5, 20011}, {9001, 11}, {150, 150}};
    for (size_t i = 0; i < COUNT_OF(differences) * COUNT_OF(shapes); i++) {
        const int64_t *shape = shapes[i % COUNT_OF(shapes)];
        const char *source = differences[i / COUNT_OF(shapes)];
        formula_rig rig;
        if (!rig_read(&rig, "x:... n>y:... n", source) ||
            !rig_fit(&rig, DTYPE_F32, shape[0], shape + 1)) {
            fail_msg("%s: %s", source, rig.why.text);
        }
        rig_allocate(&rig);
        int64_t count = shape[0] * shape[1];
        for (int64_t at = 0; at < count; at++) {
            rig.inputs[0][at] = (double)(at * at % 23 - 9);
        }
        double *zeros = memory_array((size_t)count, sizeof *zeros);
        formula_evaluator *evaluator = rig_evaluator(&rig, IN_F32);
        formula_tally tally = {0};
        formula_judge(evaluator, 0, count / 3, count - count / 3, zeros, &tally);
        formula_judge(evaluator, 0, 0, count / 3, zeros, &tally);
        if (tally.outside > 0 || tally.unbounded > 0 || rig.reads > 100 * count) {
            fail_msg("%s: element %d is wrong, or %d reads are too many", source, (int)tally.worst,
                     (int)rig.reads);
        }
        formula_evaluator_free(evaluator);
        free(zeros);
        rig_close(&rig);
    }
}

static void a_reduction_over_the_batch_is_computed_once_for_each_channel(void **state) {
    (void)state;
    formula_rig rig;
    assert_true(rig_read(&rig, "x:... c n>y:... c n", "y = x - max(x, (0, 2))") &&
                rig_fit(&rig, DTYPE_F32, 4, (const int64_t[]){300, 600}));
    rig_allocate(&rig);
    int64_t count = formula_output_shape(rig.plan, 0).count;
    for (int64_t i = 0; i < count; i++) {
        int64_t channel = i / 600 % 300;
        rig.inputs[0][i] = (double)channel;
    }
    double *zeros = memory_array((size_t)count, sizeof *zeros);
    assert_int_equal(rig_judge(&rig, IN_F32, zeros).outside, 0);
    assert_true(rig.reads <= 2 * count);
    free(zeros);
    rig_close(&rig);
}

/* The cores share such a row, and a fork must not go over it again. */
static void a_very_long_row_is_summed_once_for_all_its_evaluators(void **state) {
    (void)state;
    enum { LENGTH = (1 << 18) + 77 };
    formula_rig rig;
    assert_true(rig_read(&rig, "x:... n>y:... n", "y = cumsum(x) + sum(x - max(x))") &&
                rig_fit(&rig, DTYPE_F32, 2, (const int64_t[]){LENGTH}));
    rig_allocate(&rig);
    double *row = rig.inputs[0] + LENGTH;
    double before_last = 0;
    for (int64_t i = 0; i < LENGTH; i++) {
        row[i] = i == LENGTH / 3 ? 9 : (double)(i * i % 7);
        before_last += i < LENGTH - 1 ? row[i] : 0;
    }
    double total = before_last + row[LENGTH - 1];
    formula_evaluator *parent = rig_evaluator(&rig, IN_F32);
    assert_true(formula_element_at(parent, 0, 2L * LENGTH - 2).value ==
                before_last + total - 9.0 * LENGTH);
    assert_true(rig.reads < 4L * LENGTH);
    rig.reads = 0;
    formula_evaluator *fork = formula_evaluator_fork(parent);
    formula_evaluator_free(parent);
    assert_true(formula_element_at(fork, 0, 2L * LENGTH - 1).value == 2 * total - 9.0 * LENGTH);
    assert_true(rig.reads < 100);
    formula_evaluator_free(fork);
    row[LENGTH / 2] = NAN;
    assert_true(rig_element(&rig, IN_F32, LENGTH).may_be_nan);
    assert_false(rig_element(&rig, IN_F32, 0).may_be_nan);
    rig_close(&rig);
}

/* MPFR takes every term in turn, so it shows what the stretches must add up to. */
static void shared_stretches_give_the_value_and_the_bound_of_one_run(void **state) {
    (void)state;
    enum { LENGTH = (1 << 16) + 77 };
    static const char *const sources[] = {
        "y = sum(x * x)",
        "y = x @ x[:1].T",
        "y = scatter_add(x[:, :3], arange(n) % 3, x * x, axis=1)[:, 1:2]",
    };
    const formula_settings in_turn = {.working = WORKING_F32, .with_mpfr = true};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        formula_rig rig;
        if (!rig_read(&rig, "x:... n>y:... 1", sources[i]) ||
            !rig_fit(&rig, DTYPE_F32, 2, (const int64_t[]){LENGTH})) {
            fail_msg("%s: %s", sources[i], rig.why.text);
        }
        rig_allocate(&rig);
        for (int64_t at = 0; at < 2L * LENGTH; at++) {
            rig.inputs[0][at] = (double)(at * at % 23 - 9) / 8;
        }
        formula_element shared = rig_element(&rig, IN_F32, 1);
        formula_element whole = rig_element(&rig, in_turn, 1);
        assert_true(shared.value == whole.value && !shared.may_be_nan);
        assert_true(fabs(shared.bound / whole.bound - 1) < 1e-5);
        rig.inputs[0][LENGTH + 60001] = NAN;
        assert_true(isnan(rig_element(&rig, IN_F32, 1).least));
        assert_false(rig_element(&rig, IN_F32, 0).may_be_nan);
        rig_close(&rig);
    }
}

/* Zeros, with 24 at the end of each row of 2^22. */
static void read_spikes(void *context, int input, int64_t first, int64_t count, double *values) {
    (void)input;
    size_t *most = context;
    if (first % (1 << 18) == 0) {
        struct mallinfo2 heap = mallinfo2();
        *most = heap.uordblks + heap.hblkhd > *most ? heap.uordblks + heap.hblkhd : *most;
    }
    for (int64_t i = 0; i < count; i++) {
        values[i] = (first + i + 1) % (1 << 22) == 0 ? 24 : 0;
    }
}

static void a_long_row_of_a_huge_batch_takes_little_memory(void **state) {
    (void)state;
    formula_rig rig;
    assert_true(rig_read(&rig, "x:... n>y:... n", "y = softmax(x)") &&
                rig_fit(&rig, DTYPE_F32, INT64_C(1) << 30, (const int64_t[]){1 << 22}));
    size_t most = 0;
    formula_settings settings = {read_spikes, &most, .working = WORKING_F32};
    formula_evaluator *evaluator = formula_evaluator_new(rig.plan, &settings);
    formula_element last;
    /* As on one of several threads, so that the machine's number of cores does not matter. */
#pragma omp parallel num_threads(2)
#pragma omp single
    last = formula_element_at(evaluator, 0, (INT64_C(1) << 52) - 1);
    assert_true(fabs(last.value - 1 / (1 + (0x1p22 - 1) * exp(-24))) < 1e-12);
    assert_true(last.bound < 1e-3);
    assert_true(most < 4 << 20);
    formula_evaluator_free(evaluator);
    rig_close(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(elements_allow_what_honest_arithmetic_gives),
        cmocka_unit_test(a_depth_tightens_a_sum_and_the_step_is_named),
        cmocka_unit_test(a_tally_gives_the_worst_share),
        cmocka_unit_test(large_tensors_go_by_in_pieces),
        cmocka_unit_test(a_reduction_over_the_batch_is_computed_once_for_each_channel),
        cmocka_unit_test(a_very_long_row_is_summed_once_for_all_its_evaluators),
        cmocka_unit_test(shared_stretches_give_the_value_and_the_bound_of_one_run),
        cmocka_unit_test(a_long_row_of_a_huge_batch_takes_little_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
