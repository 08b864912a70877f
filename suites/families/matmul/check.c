#include "suites/families/matmul/check.h"

#include "core/memory.h"
#include "core/number.h"
#include "core/text.h"
#include "reference/scalars.h"
#include "suites/families/matmul/truth.h"
#include "suites/judge.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    TAIL_MOST = 1024,
    TAILS_TRIED = 3,
    OUTPUTS_RETRIED = 1 << 22,
    MODELLED_DEPTH_MOST = 1 << 20
};

typedef struct checked_product {
    trial *run;
    matrix_product product;
    product_arithmetic arithmetic;
    const tensor_core *model; /* if the outputs are held to one */
    product_inputs inputs;
    product_truth truth;
    product_tolerance tolerance;
} checked_product;

/* "out[2, 3]", for the caller to free. */
static char *describe_output(void *context, int handle, int64_t index) {
    (void)handle;
    const matrix_product *product = &((const checked_product *)context)->product;
    text place = {0};
    text_add(&place, "out[");
    if (product->matrices[MATRIX_OUT].layout.rank == 3) {
        text_add(&place, "%" PRId64 ", ", index / product->n / product->m);
    }
    text_add(&place, "%" PRId64 ", %" PRId64 "]", index / product->n % product->m,
             index % product->n);
    return text_take(&place);
}

static bool give_reference(void *context, int handle, int64_t first, int64_t count, void *values) {
    (void)handle;
    const checked_product *check = context;
    int parts = dtype_parts(product_type(&check->product, MATRIX_OUT));
    for (int64_t i = 0; i < count * parts; i++) {
        ((double *)values)[i] = truth_value(&check->truth, first + i / parts, (int)(i % parts));
    }
    return true;
}

static bool all_fit(const checked_product *check, const product_truth *truth,
                    const product_tolerance *tolerance) {
    product_tally tally;
    return truth_compare(truth, tolerance, check->run, &tally) && tally.wrong == 0;
}

/* How many places at the end of k, if left out, give every output; or 0. A few wrong outputs
 * choose the lengths that are worth trying on all. */
static int64_t find_dropped_tail(const checked_product *check, const product_tally *tally) {
    const dtype *type = product_type(&check->product, MATRIX_OUT);
    int64_t k = check->product.k;
    double start = fabs(check->product.beta) * START_MOST;
    double lost[WRONG_OUTPUTS_KEPT] = {0};
    /* With sparse data or a coarse output, many lengths suit the few. */
    int64_t tries =
        TAILS_TRIED + OUTPUTS_RETRIED / view_count(&check->product.matrices[MATRIX_OUT].layout);
    for (int64_t tail = 1; tail < k && tail <= TAIL_MOST && tries > 0; tail++) {
        bool likely = true;
        for (int i = 0; i < tally->wrong && i < WRONG_OUTPUTS_KEPT; i++) {
            const compared_output *output = &tally->first_wrong[i];
            lost[i] += truth_term(&check->inputs, output->index, output->part, k - tail);
            double rounding = dtype_is_integer(type) ? 0
                              : start == 0           ? real_spacing(type, output->got) / 2
                                           : 2 * real_spacing(type, fabs(output->got) + start);
            likely =
                likely && fabs(output->want - lost[i] - output->got) <= output->bound + rounding;
        }
        product_truth shorter;
        tries -= likely;
        if (likely && truth_compute(&shorter, check->run, &check->inputs, k - tail, NULL) &&
            all_fit(check, &shorter, &check->tolerance)) {
            return tail;
        }
    }
    return 0;
}

/* The promises of the widest arithmetic that would be likely to give these outputs, or NULL. */
static const char *find_narrower_arithmetic(const checked_product *check) {
    static const struct {
        const char *promises;
        const char *working;
        const dtype *accumulator;
    } narrower[] = {
        {"working=f32", "f32", NULL},
        {"working=tf32", "tf32", NULL},
        {"working=bf16 accumulator=f32", "bf16", &dtypes[DTYPE_F32]},
        {"working=f16", "f16", NULL},
        {"working=bf16", "bf16", NULL},
    };
    const matrix_product *product = &check->product;
    for (size_t i = 0; i < COUNT_OF(narrower); i++) {
        if (product_type(product, MATRIX_A)->id == DTYPE_BF16 &&
            text_equal(narrower[i].working, "f16")) {
            continue;
        }
        product_arithmetic tried = arithmetic_for(product_type(product, MATRIX_A),
                                                  narrower[i].working, narrower[i].accumulator);
        product_tolerance likely = truth_tolerance(&check->inputs, &tried);
        bool wider_output =
            product_type(product, MATRIX_OUT)->precision > tried.accumulator->precision;
        likely.grid = wider_output && product_is_plain(product) ? tried.accumulator : NULL;
        likely.of_spread = fmin(0.5, ldexp(4, 1 - tried.operand_bits) +
                                         ldexp(2 * sqrt(check->inputs.terms), 1 - tried.sum_bits));
        if (likely.of_total > check->tolerance.of_total && all_fit(check, &check->truth, &likely)) {
            return narrower[i].promises;
        }
    }
    return NULL;
}

/* Gives the finding its kind, and says why. */
static void diagnose(const checked_product *check, const product_tally *tally, finding *found,
                     text *message) {
    if (check->model != NULL) {
        found->kind = "off-model";
        text_add(message, "; it promised the bits of %s", check->model->name);
        return;
    }
    int64_t tail = find_dropped_tail(check, tally);
    /* Narrow sums could overflow into a NaN, but a stray read is by far its likelier cause. */
    bool is_nan = isnan(tally->worst.got);
    const char *promises = tail == 0 && !is_nan ? find_narrower_arithmetic(check) : NULL;
    if (tail > 0) {
        found->kind = "dropped-tail";
        found->unit = "terms";
        found->error = (double)tail;
        text_add(message, "; all are as if k were %" PRId64 ", not %" PRId64,
                 check->product.k - tail, check->product.k);
    } else if (promises != NULL) {
        found->kind = "narrow-arithmetic";
        text_add(message, "; narrower arithmetic explains them, and %s would accept it", promises);
    } else if (is_nan) {
        text_add(message, "; there are NaNs %saround the operands and between their rows",
                 check->product.beta == 0 ? "in the output, which a beta of 0 must ignore, and "
                                          : "");
    }
}

static const char *spell(const dtype *type, double value, char buffer[ELEMENT_TEXT_SIZE]) {
    if (dtype_is_integer(type) || fabs(value) < 0x1p53 * (value == floor(value))) {
        snprintf(buffer, ELEMENT_TEXT_SIZE, "%.0f", value + 0.0);
        return buffer;
    }
    element stored;
    element_store_real(type->component, &stored, 0, value);
    return element_format(type->component, &stored, buffer);
}

static bool check_outputs(void *context) {
    checked_product *check = context;
    verdict *judged = check->run->verdict;
    const view *out = &check->product.matrices[MATRIX_OUT].layout;
    int64_t values = view_count(out) * dtype_parts(out->type);
    product_tally tally;
    if (!truth_compare(&check->truth, &check->tolerance, check->run, &tally)) {
        return false;
    }
    /* With no outputs, what is checked is that the call returns and writes nothing. */
    verdict_compared(judged, values > 0 ? values : 1);
    if (tally.wrong == 0) {
        if (check->tolerance.of_total > 0) {
            verdict_metric(judged, "bound_used", tally.bound_used);
        }
        return true;
    }
    const compared_output *worst = &tally.worst;
    char got[ELEMENT_TEXT_SIZE];
    char want[ELEMENT_TEXT_SIZE];
    char *places[] = {describe_output(check, MATRIX_OUT, worst->index),
                      describe_output(check, MATRIX_OUT, tally.first_wrong[0].index),
                      describe_output(check, MATRIX_OUT, tally.last_wrong)};
    double wanted =
        dtype_is_integer(out->type) ? worst->want : real_round(out->type, worst->want, 0);
    finding found = {.kind = "wrong-value",
                     .got = spell(out->type, worst->got, got),
                     .want = spell(out->type, wanted, want),
                     .unit = "of the terms' total",
                     .error = worst->error,
                     .share = (double)tally.wrong / (double)values};
    text message = {0};
    text_add(&message, "%s%s is wrong",
             dtype_parts(out->type) == 1 ? ""
             : worst->part == 0          ? "the real part of "
                                         : "the imaginary part of ",
             places[0]);
    if (worst->bound > 0) {
        text_add(&message, ", by more than the %.3g allowed", worst->bound);
    }
    if (tally.wrong > 1) {
        text_add(&message, "; so are %" PRId64 " of %" PRId64 " values in all, from %s to %s",
                 tally.wrong, values, places[1], places[2]);
    }
    diagnose(check, &tally, &found, &message);
    verdict_fail(judged, &found, "%s", message.data);
    free(message.data);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        free(places[i]);
    }
    return false;
}

static void declare_call(const matrix_product *product, const test_case *subject, trial *run) {
    run->begin(run, "matmul", subject->op);
    run->declare(run, TENSOR_INPUT, &product->matrices[MATRIX_A].layout, NULL);
    run->declare(run, TENSOR_INPUT, &product->matrices[MATRIX_B].layout, NULL);
    run->declare(run, product->beta == 0 ? TENSOR_OUTPUT : TENSOR_CELLS,
                 &product->matrices[MATRIX_OUT].layout, NULL);
    for (matrix_name which = MATRIX_A; which < MATRIX_OUT && product->scales != SCALES_NONE;
         which++) {
        view scales = inputs_scales_view(product, which);
        run->declare(run, TENSOR_INPUT, &scales, NULL);
    }
    static const char *const names[] = {"a", "b", "out", "a_scales", "b_scales"};
    for (int i = 0; i < (product->scales != SCALES_NONE ? 5 : 3); i++) {
        run->label(run, i, names[i]);
    }
    static const char *const texts[] = {"b_dtype", "out_dtype", "scales"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (case_has(subject, texts[i])) {
            run->set_text(run, texts[i], case_text(subject, texts[i]));
        }
    }
    if (product->alpha != 1) {
        run->set_reals(run, "alpha", &product->alpha, 1);
    }
    if (product->beta != 0) {
        run->set_reals(run, "beta", &product->beta, 1);
    }
}

static bool follow_promises(checked_product *check) {
    trial *run = check->run;
    const matrix_product *product = &check->product;
    const dtype *type = product_type(product, MATRIX_A);
    check->arithmetic = arithmetic_for(type, run->promise(run, "working"),
                                       trial_promised_dtype(run, "accumulator", NULL));
    const char *model = run->promise(run, "model");
    if (model != NULL && !product_is_whole(product)) {
        if (run->on_gpu && !tensor_core_verified(run->architecture)) {
            return verdict_skip(run->verdict, "its model of tensor cores is not verified on %s",
                                run->architecture);
        }
        bool applies = product_is_plain(product) && product->k <= MODELLED_DEPTH_MOST;
        check->model = applies ? tensor_core_find(model, type) : NULL;
    }
    if (product->data == PRODUCT_PATTERNS && check->model == NULL) {
        return verdict_skip(run->verdict, "it promises no `model` that predicts these bits");
    }
    if (product->data == PRODUCT_SUBNORMAL &&
        (trial_promised(run, "subnormals", "flush") || run->promise(run, "working") != NULL ||
         check->arithmetic.accumulator->min_exponent > dtypes[DTYPE_F32].min_exponent ||
         check->arithmetic.accumulator->precision < type->precision)) {
        return verdict_skip(run->verdict, "its promises let it lose subnormal operands");
    }
    return true;
}

void product_check(const test_case *subject, trial *run) {
    checked_product check = {.run = run, .product = product_of(subject)};
    const matrix_product *product = &check.product;
    declare_call(product, subject, run);
    if (!run->ask(run) || !follow_promises(&check) || !run->allocate(run) ||
        !inputs_draw(&check.inputs, run, product, &check.arithmetic, check.model != NULL) ||
        !truth_compute(&check.truth, run, &check.inputs, product->k, check.model)) {
        return;
    }
    if (check.model == NULL) {
        check.tolerance = truth_tolerance(&check.inputs, &check.arithmetic);
        check.tolerance.flushes = trial_promised(run, "subnormals", "flush");
    }
    if (!truth_is_telling(&check.truth, &check.tolerance)) {
        verdict_skip(run->verdict, "with so long a k, the bound on this data would accept zeros");
        return;
    }
    double outputs = (double)view_count(&product->matrices[MATRIX_OUT].layout);
    run->items = outputs * (double)product->k * (dtype_parts(subject->type) == 2 ? 8 : 2);
    run->rate = RATE_FLOPS;
    run->compute_bound = true;
    if (inputs_fill(&check.inputs, run)) {
        judge_call(run, &(call_judge){.check = check_outputs,
                                      .describe = describe_output,
                                      .reference = give_reference,
                                      .reference_is_wide = true,
                                      .context = &check,
                                      .digests = check.tolerance.of_total == 0 ||
                                                 trial_promised(run, "deterministic", "yes"),
                                      .takes_any_input = true,
                                      .reads_all = run->items > 0 && product->alpha != 0});
    }
}
