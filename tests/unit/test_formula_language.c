/* The language of formulas: what each construct means, and what a bad formula is told. */
#include "reference/real_functions.h"
#include "tests/unit/check.h"
#include "tests/unit/formula_rig.h"

#include <math.h>

#define INPUTS "x:... n|w:n|a:n m|t/i64:...|i/i64:k"

static bool open_example(formula_rig *rig, const char *shape, const char *source) {
    static const double values[][8] = {
        {1, -2, 3, 0, 4, 6, -5, 2}, {2, 1, -1, 3}, {1, 2, 3, 4, 5, 6, 7, 8}, {2, 0}, {3, 0, 3}};
    char *tensors = text_format(INPUTS ">y:%s", shape);
    bool fits =
        rig_read(rig, tensors, source) && rig_fit(rig, DTYPE_F32, 2, (const int64_t[]){4, 2, 3});
    free(tensors);
    if (fits) {
        rig_allocate(rig);
        for (int i = 0; i < rig->input_count; i++) {
            memcpy(rig->inputs[i], values[i],
                   (size_t)formula_input_shape(rig->plan, i).count * sizeof(double));
        }
    }
    return fits;
}

/* The values are NumPy's. */
static const struct {
    const char *shape, *source, *values;
} examples[] = {
    {"... n", "y = x * w + 1  # broadcast", "3 -1 -2 1 9 7 6 7"},
    {"... n", "h = -x ** 2\nh += 2 ** -1 * n; y = h", "1 -2 -7 2 -14 -34 -23 -2"},
    {"... n", "y = where((x > 0) & ~(x >= 4) | (w == 3), x, -inf)", "1 -inf 3 0 -inf -inf -inf 2"},
    {"... n", "y = x if flag else w", "1 -2 3 0 4 6 -5 2"},
    {"... n", "y = x // 2 + x % 3 + clip(x, -1, 2) + rint(x / 4)", "2 -1 4 0 6 7 -4 5"},
    {"...", "y = sum(x) + max(x) * min(x) - mean(x)", "-4.5 -24.75"},
    {"n", "y = sum(x, axis=0) + x.max(0, keepdims=False)", "9 10 1 4"},
    {"", "y = sum(x, (0, 1)) + np.mean(a, axis=None)", "13.5"},
    {"... n", "y = cumsum(x) + cumsum(x, 0)", "2 -3 5 2 9 14 3 9"},
    {"... n", "y = flip(cumsum(x[..., ::-1])) + roll(x, 1)", "2 2 1 3 9 7 3 -3"},
    {"... n", "y = concat(-x[..., n/2:], x[..., :n//2])", "-3 0 1 -2 5 -2 4 6"},
    {"... n", "y = stack([x[:, 1::2], x[:, ::2]]).reshape(..., n)", "-2 1 0 3 6 4 2 -5"},
    {"... n/2", "low, high = split(x, 2); y = low * high + x[..., -1, None]", "3 0 -18 14"},
    {"... n", "g = reshape(x, (..., 2, -1)); y = reshape(g - mean(g), x.shape)",
     "1.5 -1.5 1.5 -1.5 -1 1 -3.5 3.5"},
    {"... m", "y = x @ a + a[0]", "11 14 12 20"},
    {"m n", "y = (x @ a).T @ x + transpose(a) * (w @ w)", "69 91 50 127 114 144 36 156"},
    {"...", "y = x @ w", "-3 25"},
    {"n n", "y = tril(outer(w, arange(1, 2 * n, 2)))", "2 0 0 0 1 3 0 0 -1 -3 -5 0 3 9 15 21"},
    {"...", "y = take(x, t) + take_along_axis(x, t[..., None] - 1, -1)", "1 6"},
    {"k m", "y = take(a, i, axis=0) + a[i]", "14 16 2 4 14 16"},
    {"... m", "y = a[t]", "5 6 1 2"},
    {"n 2*m", "y = repeat(a, 2)", "1 1 2 2 3 3 4 4 5 5 6 6 7 7 8 8"},
    {"n m", "y = scatter_add(a, i, 2 ** arange(k)[:, None] * (1 + 9 * arange(m)))",
     "3 22 3 4 5 6 12 58"},
    {"n", "y = scatter_add(zeros(n), i, 1)", "1 0 0 2"},
    {"...", "y = argmax(x) + 10 * argmin(x) + 100 * any(x > 5) + all(x)", "12 122"},
    {"... n", "y = softmax(x) + var(x, ddof=1) + logsumexp(x)",
     "7.622398315 7.514501999 8.347873203 7.550621266 29.1769215 29.92641356 29.05962725 "
     "29.07548878"},
    {"n", "y = erf(w / pi) + rsqrt(abs(w)) + round(w * 0.1, bf16)",
     "1.539154841 1.447403596 0.5525964041 1.700486433"},
    {"n", "y = hypot(w, 2) + atan2(w, -1) + 1.5 ** w",
     "7.112871061 6.092262468 0.546540154 8.873098157"},
};

static void formulas_mean_what_numpy_does(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * COUNT_OF(examples); i++) {
        formula_rig rig;
        if (!open_example(&rig, examples[i / 2].shape, examples[i / 2].source)) {
            fail_msg("%s: %s", examples[i / 2].source, rig.why.text);
        }
        formula_evaluator *evaluator =
            rig_evaluator(&rig, (formula_settings){.working = WORKING_F32, .with_mpfr = i % 2});
        double values[16];
        int64_t count = formula_output_shape(rig.plan, 0).count;
        formula_values(evaluator, 0, 0, count, values);
        char *rest = (char *)examples[i / 2].values;
        for (int64_t at = 0; at < count; at++) {
            double wanted = strtod(rest, &rest);
            if (values[at] != wanted && !(fabs(values[at] - wanted) < 1e-9 * fabs(wanted))) {
                fail_msg("%s: element %d is %.10g", examples[i / 2].source, (int)at, values[at]);
            }
        }
        assert_string_equal(rest, "");
        formula_evaluator_free(evaluator);
        rig_close(&rig);
    }
}

static void every_real_function_can_be_called(void **state) {
    (void)state;
    for (const math_function *function = real_functions; function->name != NULL; function++) {
        double x = text_equal(function->name, "acosh") ? 1.5 : 0.75;
        char *source = text_format("y = %s(w[1] * %g%s)", function->name, x,
                                   function->inputs.count == 2 ? ", w[3]" : "");
        double wanted =
            function_truth(function, &dtypes[DTYPE_F64], &(point){{x, 3}}).part[0].rounded;
        formula_rig rig;
        assert_true(open_example(&rig, "", source));
        assert_true(rig_element(&rig, (formula_settings){.with_mpfr = true}, 0).value == wanted);
        assert_true(fabs(rig_element(&rig, IN_F32, 0).value - wanted) < 1e-15 * fabs(wanted));
        rig_close(&rig);
        free(source);
    }
}

static void expect_refusal(const char *shape, const char *source, int line, int column,
                           const char *message) {
    formula_rig rig;
    if (open_example(&rig, shape, source) || rig.place.line != line || rig.place.column != column ||
        strstr(rig.why.text, message) == NULL) {
        fail_msg("%.60s: %d:%d: %s", source, rig.place.line, rig.place.column, rig.why.text);
    }
    assert_true(line > 0 || text_equal(rig.place.name, "y"));
    rig_close(&rig);
}

static void bad_formulas_are_told_where_and_what_to_try(void **state) {
    (void)state;
    static const struct {
        const char *source;
        int line, column;
        const char *message;
    } bad[] = {
        {"h = x\ny = h + epss", 2, 9, "unknown name 'epss'; did you mean 'eps'?"},
        {"y = rsqr(x)", 1, 5, "unknown function 'rsqr'; did you mean 'rsqrt'?"},
        {"y = exp", 1, 5, "call it, as in exp(x)"},
        {"y = y + x", 1, 5, "unknown name 'y'"},
        {"h = x\nout = h", 2, 1, "the output 'y' is never assigned; add a line 'y = ...'"},
        {"", 1, 1, "never assigned"},
        {"y = x * a", 1, 7, "(..., n) and (n, m) do not broadcast"},
        {"y = x * t", 1, 7, "v[..., None]"},
        {"y = x * w[1:]", 1, 7, "(...=2, n=4) and (3) do not broadcast"},
        {"y = sum(x)", 1, 1, "declared with the shape (..., n), but this gives it (..., 1)"},
        {"y = x @ x", 1, 7, "may need .T"},
        {"y = sum(x, 2)", 1, 5, "there is no axis 2; use -2 to 1"},
        {"y = max(x, w)", 1, 5, "maximum and minimum compare two tensors"},
        {"y = mean(x, axes=1)", 1, 5, "write mean(x, axis=-1, keepdims=True)"},
        {"y = x[..., :n/3]", 1, 12, "must be a whole number"},
        {"y = x[0, 1, 2]", 1, 6, "too many indices"},
        {"y = x + w[4]", 1, 10, "the index 4 is beyond axis 0"},
        {"y = x * sum(reshape(x, (..., 3)))", 1, 13, "cannot be reshaped"},
        {"y = round(x, 2)", 1, 5, "needs a real dtype"},
        {"y = x ^ 2", 1, 7, "write ** for a power"},
        {"y = exp(x\nz = 1", 1, 8, "never closed"},
        {"y = 0 < x < 1", 1, 11, "(a < b) & (b < c)"},
        {"y[0] = x", 1, 2, "concat, stack or where"},
        {"import os", 1, 1, "each line of a formula is an assignment"},
        {"y = __import__('os')", 1, 16, "unknown dtype"},
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        expect_refusal("... n", bad[i].source, bad[i].line, bad[i].column, bad[i].message);
    }
    expect_refusal("n ...", "y = x", 0, 0, "the shape of 'y': '...' must come first");
    expect_refusal("n/3", "y = x[0, ::3]", 0, 0, "must be a whole number");
}

static void expect_repeats_refused(const char *start, const char *repeated, int count,
                                   const char *message) {
    text source = {0};
    text_add(&source, "%s", start);
    for (int i = 0; i < count; i++) {
        text_add(&source, "%s", repeated);
    }
    formula_rig rig;
    assert_false(open_example(&rig, "... n", source.data));
    assert_non_null(strstr(rig.why.text, message));
    assert_true(rig.place.line > 0);
    rig_close(&rig);
    free(source.data);
}

static void absurd_formulas_are_refused(void **state) {
    (void)state;
    expect_repeats_refused("y = ", "(", 5000, "nested more than 200 deep");
    expect_repeats_refused("y = ", "-", 5000, "nested more than 200 deep");
    expect_repeats_refused("y = x", " + x", 1000, "nested more than 200 deep");
    expect_repeats_refused("y = x\n", "y = y + 1\n", 2000, "longer than 16384");
    expect_repeats_refused("y = x\n", "y=softmax(y)\n", 1000, "more than 2000 steps");
    expect_repeats_refused("y = x", "[None]", 7, "more than 8 axes");
    expect_repeats_refused("y = arange(1e15)\n", "y = outer(y, y)\n", 1, "more than 2^60");
}

static void a_formula_knows_what_it_runs_along(void **state) {
    (void)state;
    static const struct {
        const char *source;
        bool reduces_n, is_independent;
    } cases[] = {{"y = x * w", false, true},
                 {"y = x - take(x, t)", false, true},
                 {"y = softmax(x)", true, true},
                 {"y = x @ a @ a.T", true, true},
                 {"y = reshape(cumsum(reshape(x, ..., 2, -1)), x.shape)", true, true},
                 {"y = x - mean(x, 0)", false, false},
                 {"y = x / batch", false, false},
                 {"y = x[::-1]", false, false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        formula_rig rig;
        assert_true(open_example(&rig, "... n", cases[i].source));
        assert_int_equal(formula_reduces_extent(rig.read, 0), cases[i].reduces_n);
        assert_int_equal(formula_batch_is_independent(rig.read), cases[i].is_independent);
        rig_close(&rig);
    }
}

static void a_plan_knows_its_cost(void **state) {
    (void)state;
    formula_rig rig;
    assert_true(rig_read(&rig, "a:m k|b:k n>y:m n", "y = a @ b"));
    assert_true(rig_fit(&rig, DTYPE_F32, 1, (const int64_t[]){1 << 20, 1000, 1 << 20}));
    assert_int_equal(formula_longest_sum(rig.plan), 1000);
    assert_true(formula_product_flops(rig.plan) == 2000 * 0x1p40);
    assert_true(formula_work(rig.plan) > 100 * 0x1p40);
    assert_in_range(formula_element_work(rig.plan, 0), 1000, 4000);
    assert_true(formula_reads_all(rig.plan));
    rig_close(&rig);
    static const char *const partial[] = {"y = x", "y = x * w[0]", "y = where(x > 0, x, w)"};
    for (size_t i = 0; i < COUNT_OF(partial); i++) {
        assert_true(rig_read(&rig, "x:n|w:n>y:n", partial[i]) &&
                    rig_fit(&rig, DTYPE_F32, 1, (const int64_t[]){2}));
        assert_false(formula_reads_all(rig.plan));
        rig_close(&rig);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formulas_mean_what_numpy_does),
        cmocka_unit_test(every_real_function_can_be_called),
        cmocka_unit_test(bad_formulas_are_told_where_and_what_to_try),
        cmocka_unit_test(absurd_formulas_are_refused),
        cmocka_unit_test(a_formula_knows_what_it_runs_along),
        cmocka_unit_test(a_plan_knows_its_cost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
