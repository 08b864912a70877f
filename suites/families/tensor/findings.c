#include "suites/families/tensor/findings.h"

#include "core/memory.h"
#include "core/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { SHOWN_ELEMENTS = 8, SHOWN_INPUTS = 4, SHOWN_SOURCE = 80, TELLING_DEPTH = 8, NEIGHBOURS = 8 };

static const char *spell(const dtype *type, double value, char buffer[ELEMENT_TEXT_SIZE]) {
    if (dtype_is_integer(type)) {
        snprintf(buffer, ELEMENT_TEXT_SIZE, "%.0f", value + 0.0);
        return buffer;
    }
    element stored;
    element_store_real(type, &stored, 0, value);
    return element_format_input(type, &stored, buffer);
}

char *tensor_element_name(const fitted_tensor *tensor, int64_t index) {
    const view *layout = &tensor->layout;
    view dense = view_dense(layout->type, layout->rank, layout->shape);
    text name = {0};
    text_add(&name, "%s", tensor->name);
    for (int axis = 0; axis < dense.rank; axis++) {
        text_add(&name, "%s%" PRId64 "%s", axis == 0 ? "[" : ", ",
                 index / dense.strides[axis] % dense.shape[axis],
                 axis == dense.rank - 1 ? "]" : "");
    }
    return text_take(&name);
}

char *tensor_describe_inputs(const input_source *source, int output, int64_t index) {
    const fitted_case *fit = source->fit;
    const fitted_tensor *result = &fit->outputs[output];
    text told = {0};
    for (int i = 0; i < fit->op->input_count && i < SHOWN_INPUTS; i++) {
        const fitted_tensor *input = &fit->inputs[i];
        bool by_item = input->batched && result->batched;
        int64_t first = by_item ? index / result->item * input->item : 0;
        int64_t count = by_item ? input->item : input->count;
        bool alike = input->count == result->count ||
                     (input->layout.rank == 1 && input->count == result->row);
        if (alike && (count > SHOWN_ELEMENTS || formula_element_work(fit->plan, output) < 2 ||
                      formula_longest_sum(fit->plan) == 0)) {
            first = index % input->count;
            count = 1;
        }
        if (count > SHOWN_ELEMENTS || count == 0) {
            continue;
        }
        double values[SHOWN_ELEMENTS];
        input_values((void *)source, i, first, count, values);
        char *name = tensor_element_name(input, first);
        text_add(&told, "%s%s%s =", told.length > 0 ? "; " : "", name, count > 1 ? " onward" : "");
        free(name);
        for (int64_t k = 0; k < count; k++) {
            char buffer[ELEMENT_TEXT_SIZE];
            text_add(&told, "%s %s", k > 0 ? "," : "",
                     spell(input->layout.type, values[k], buffer));
        }
    }
    if (source->planted.gap == 1) {
        text_add(&told, "%sones and twos are planted everywhere", told.length > 0 ? "; " : "");
    } else if (source->planted.gap > 0) {
        text_add(&told, "%s%s is zeros with %g planted at both ends and about one in %" PRId64,
                 told.length > 0 ? "; " : "", fit->inputs[source->planted.input].name,
                 source->planted.height, source->planted.gap);
    }
    return told.length > 0 ? text_take(&told) : NULL;
}

static formula_element element_under(const fitted_case *fit, const formula_settings *settings,
                                     int output, int64_t index) {
    formula_evaluator *evaluator = formula_evaluator_new(fit->plan, settings);
    formula_element known = formula_element_at(evaluator, output, index);
    formula_evaluator_free(evaluator);
    return known;
}

/* Whether the bound rejects a zero at an element or, since one may cancel, at most of those near.
 */
static bool is_tight_around(const fitted_case *fit, const formula_settings *settings, int output,
                            int64_t index) {
    formula_evaluator *evaluator = formula_evaluator_new(fit->plan, settings);
    formula_element known = formula_element_at(evaluator, output, index);
    bool tight = !formula_allows(&known, 0);
    int64_t row = fit->outputs[output].row;
    if (!tight && row >= NEIGHBOURS && isfinite(known.bound)) {
        static const double zeros[NEIGHBOURS];
        int64_t place = index % row;
        int64_t back = place < NEIGHBOURS ? place : NEIGHBOURS - 1;
        formula_tally near = {0};
        formula_judge(evaluator, output, index - back, NEIGHBOURS, zeros, &near);
        tight = 2 * near.outside >= NEIGHBOURS;
    }
    formula_evaluator_free(evaluator);
    return tight;
}

typedef enum explanation { UNEXPLAINED, MERELY_ALLOWED, EXPLAINED } explanation;

/* The bound on a long sum in 16 bits allows nearly anything, and so explains nothing. The worst
 * element must be off by no more than a few such roundings make, and that must still say much. */
static explanation explain(const surveyor *with, const formula_settings *narrow, int output,
                           const formula_tally *tally, double got) {
    formula_settings shallow = *narrow;
    shallow.depth = TELLING_DEPTH;
    formula_element known = element_under(with->fit, &shallow, output, tally->worst);
    /* Planted numbers round little, and are there to show a lost element, which any narrower bound
     * might hide. */
    const dtype *type = with->fit->subject->type;
    bool is_planted = ((const input_source *)narrow->context)->planted.gap > 0;
    bool is_own = text_equal(type->name, working_name(narrow->working));
    double error = fabs(got - known.value);
    /* An error far below one such rounding has another cause, like a wrong constant. */
    double least = ldexp(fabs(known.value), narrow->working == WORKING_BF16 ? -13 : -16);
    bool held = formula_allows(&known, got) &&
                (is_own || narrow->working == WORKING_F32 || !(error < least)) &&
                (!is_planted || (is_own && error <= ldexp(fabs(known.value), 2 - type->precision)));
    bool overflowed = is_own && narrow->working == WORKING_F16 && !isfinite(got);
    bool tight = held && (overflowed || is_tight_around(with->fit, &shallow, output, tally->worst));
    for (int i = 0; held && i < with->fit->op->output_count; i++) {
        formula_tally again = {0};
        held = survey_output(with, narrow, SURVEY_WORK_MAX, i, &again) && again.outside == 0;
        tight = tight || (i == output && again.unbounded <= tally->unbounded &&
                          2 * again.reject_zero >= tally->reject_zero && isfinite(known.bound));
    }
    return !held ? UNEXPLAINED : tight ? EXPLAINED : MERELY_ALLOWED;
}

/* The tensors' own precision is the likeliest, and then the widest that will do. WORKING_COUNT if
 * none explains the outputs. */
static working_precision find_narrower(const surveyor *with, const formula_settings *settings,
                                       int output, const formula_tally *tally, double got) {
    const dtype *type = with->fit->subject->type;
    formula_settings narrow = *settings;
    narrow.with_mpfr = false;
    bool own_allows = false;
    for (narrow.working++; !dtype_is_integer(type) && narrow.working < WORKING_COUNT;
         narrow.working++) {
        if (narrow.working == WORKING_F16 && type->id == DTYPE_BF16) {
            continue;
        }
        explanation found = explain(with, &narrow, output, tally, got);
        if (found == EXPLAINED) {
            /* Where f16 might overflow its bound says little, and that of bf16 speaks for it. */
            return own_allows ? WORKING_F16 : narrow.working;
        }
        own_allows =
            found == MERELY_ALLOWED && narrow.working == WORKING_F16 && type->id == DTYPE_F16;
    }
    return WORKING_COUNT;
}

static void add_allowance(text *message, const dtype *type, const formula_element *known) {
    char least[ELEMENT_TEXT_SIZE];
    char greatest[ELEMENT_TEXT_SIZE];
    if (isnan(known->least) || known->least == known->greatest) {
        text_add(message, "only %s", spell(type, known->least, least));
    } else {
        text_add(message, "%s to %s", spell(type, known->least, least),
                 spell(type, known->greatest, greatest));
    }
    text_add(message, "%s", known->may_be_nan && !isnan(known->least) ? " or nan" : "");
}

bool tensor_report(const surveyor *with, const formula_settings *settings, int output,
                   const formula_tally *tally) {
    const fitted_case *fit = with->fit;
    const dtype *type = fit->outputs[output].layout.type;
    formula_settings authority = *settings;
    authority.with_mpfr = true;
    double got = 0;
    if (!survey_read(with, output, tally->worst, 1, &got)) {
        return false;
    }
    formula_element known = element_under(fit, &authority, output, tally->worst);
    char *name = tensor_element_name(&fit->outputs[output], tally->worst);
    if (formula_allows(&known, got)) {
        verdict_error(with->run->verdict,
                      "MPFR allows %s, which doubles did not; please report this", name);
        free(name);
        return false;
    }
    text message = {0};
    text_add(&message, "%s is outside its bound: %s arithmetic gives ", name,
             working_name(settings->working));
    add_allowance(&message, type, &known);
    authority.with_mpfr = false;
    formula_step_share step = formula_largest_step(fit->plan, &authority, output, tally->worst);
    if (step.length > 0) {
        text_add(&message,
                 ", and %.0f%% of that allowance is for `%.*s%s` on line %d of the formula",
                 100 * step.share, step.length < SHOWN_SOURCE ? step.length : SHOWN_SOURCE,
                 step.source, step.length > SHOWN_SOURCE ? "..." : "", step.place.line);
    }
    text_add(&message, "; %" PRId64 " of %" PRId64 " elements are outside", tally->outside,
             tally->judged);
    working_precision narrower = find_narrower(with, settings, output, tally, got);
    if (narrower != WORKING_COUNT) {
        text_add(&message,
                 "; %s arithmetic would explain them all, as might a small mistake; if the kernel "
                 "is meant to round so, promise working=%s",
                 working_name(narrower), working_name(narrower));
    }
    char got_text[ELEMENT_TEXT_SIZE];
    char want[NUMBER_TEXT_SIZE];
    char *inputs = tensor_describe_inputs(settings->context, output, tally->worst);
    finding found = {.kind = narrower != WORKING_COUNT ? "narrow-arithmetic" : "wrong-value",
                     .input = inputs,
                     .got = spell(type, got, got_text),
                     .want = number_format_real(known.value, want),
                     .unit = "bounds",
                     .error = tally->share,
                     .share = (double)tally->outside / (double)tally->judged};
    char *valid = text_valid_utf8(message.data);
    verdict_fail(with->run->verdict, &found, "%s", valid);
    free(valid);
    free(inputs);
    free(name);
    free(message.data);
    return false;
}
