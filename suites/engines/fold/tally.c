#include "suites/engines/fold/tally.h"

#include "core/text.h"
#include "suites/spelling.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { ELEMENTS_SHOWN = 8, SPECIALS_SHOWN = 2, ELEMENTS_SEARCHED = 1 << 20 };

static const struct {
    const char *kind;
    const char *complaint;
} failures[RULED_KINDS] = {
    [RULED_WRONG_VALUE] = {"wrong-value", "is wrong"},
    [RULED_INACCURATE] = {"inaccurate", "errs more than its accumulator and depth allow"},
    [RULED_INDEX_RANGE] = {"index-range", "is not an index of its row"},
    [RULED_WRONG_INDEX] = {"wrong-index", "is not the index of the extreme"},
    [RULED_WRONG_TIE] = {"wrong-tie", "breaks the promised rule for ties"},
};

static bool is_worse(const tally *counted, const ruling *ruled, int64_t output) {
    const miss *held = &counted->worst[ruled->kind];
    return counted->counts[ruled->kind] == 0 || ruled->error > held->ruled.error ||
           (ruled->error == held->ruled.error && output < held->output);
}

void tally_add(tally *counted, const plan *check, const row *subject, const void *got) {
    ruling ruled = check->referee->judge(check, subject, got);
    if (ruled.kind > RULED_OPEN && is_worse(counted, &ruled, subject->output)) {
        miss *worst = &counted->worst[ruled.kind];
        *worst = (miss){.ruled = ruled,
                        .output = subject->output,
                        .marks = subject->marks,
                        .mark_count = subject->mark_count};
        memcpy(&worst->got, got, check->output.type->size);
        check->referee->want(check, subject, &worst->want);
    }
    if (ruled.kind != RULED_OPEN && ruled.error > counted->largest_error) {
        counted->largest_error = ruled.error;
    }
    counted->poison_passes |= ruled.kind == RULED_OPEN || ruled.any_nan;
    counted->counts[ruled.kind]++;
}

void tally_merge(tally *counted, const tally *other) {
    for (int kind = 0; kind < RULED_KINDS; kind++) {
        const miss *offered = &other->worst[kind];
        if (kind > RULED_OPEN && other->counts[kind] > 0 &&
            is_worse(counted, &offered->ruled, offered->output)) {
            counted->worst[kind] = *offered;
        }
        counted->counts[kind] += other->counts[kind];
    }
    counted->poison_passes |= other->poison_passes;
    if (other->largest_error > counted->largest_error) {
        counted->largest_error = other->largest_error;
    }
}

static void describe_view(text *built, const layout *form) {
    const view *input = &form->input;
    char *shape = spelling_of_shape(input->rank, input->shape);
    char *strides = spelling_of_shape(input->rank, input->strides);
    text_add(built, "%s %s, strides %s", input->type->name, shape, strides);
    free(shape);
    free(strides);
    if (input->misalignment != 0) {
        text_add(built, ", offset %" PRId64, input->misalignment);
    }
    const char *separator = ", axes ";
    for (int axis = 0; input->rank > 1 && axis < input->rank; axis++) {
        if (form->reduced[axis]) {
            text_add(built, "%s%d", separator, axis);
            separator = "+";
        }
    }
}

static void describe_element(text *built, const row *subject, int64_t index, bool with_index) {
    char buffer[ELEMENT_TEXT_SIZE];
    element value = row_element(subject, index);
    text_add(built, "%s", element_format_input(subject->data->type, &value, buffer));
    if (with_index) {
        text_add(built, " at %" PRId64, index);
    }
}

static bool is_finite(const dtype *type, const element *value) {
    return dtype_is_integer(type) ||
           (isfinite(element_load_real(type, value, 0)) &&
            isfinite(element_load_real(type, value, dtype_parts(type) - 1)));
}

/* Names the first infinities and NaNs of a row, unless its start shows one. */
static void describe_specials(text *built, const row *subject, int64_t length) {
    int shown = 0;
    for (int64_t i = 0; i < length && i < ELEMENTS_SEARCHED && shown < SPECIALS_SHOWN; i++) {
        element value = row_element(subject, i);
        if (is_finite(subject->data->type, &value)) {
            continue;
        }
        if (i < ELEMENTS_SHOWN) {
            return;
        }
        text_add(built, "%s", shown++ == 0 ? " with " : " and ");
        describe_element(built, subject, i, true);
    }
}

static char *describe_input(const plan *check, const source *data, const miss *worst) {
    row subject = {.output = worst->output,
                   .data = data,
                   .marks = worst->marks,
                   .mark_count = worst->mark_count};
    text built = {0};
    describe_view(&built, &check->shape.form);
    bool marked = worst->mark_count > 0;
    int64_t count = marked ? worst->mark_count : check->shape.length;
    text_add(&built, "; %s [", marked ? "planted in the row" : "the row is");
    for (int i = 0; i < count && i < ELEMENTS_SHOWN; i++) {
        text_add(&built, "%s", i > 0 ? ", " : "");
        describe_element(&built, &subject, marked ? worst->marks[i].index : i, marked);
    }
    text_add(&built, "%s]", count > ELEMENTS_SHOWN ? ", ..." : "");
    if (!marked && !is_finite(check->output.type, &worst->want)) {
        describe_specials(&built, &subject, count);
    }
    return text_take(&built);
}

static void report_miss(const plan *check, const source *data, const miss *worst, int64_t count,
                        int64_t judged) {
    trial *run = check->run;
    const dtype *type = check->output.type;
    bool unwritten = !check->accumulates && run->is_poison(run, type, &worst->got);
    bool sized = worst->ruled.kind == RULED_WRONG_VALUE || worst->ruled.kind == RULED_INACCURATE;
    char got[ELEMENT_TEXT_SIZE];
    char want[ELEMENT_TEXT_SIZE];
    char *input = describe_input(check, data, worst);
    finding found = {
        .kind = unwritten ? "unwritten" : failures[worst->ruled.kind].kind,
        .input = input,
        .got = element_format(type, &worst->got, got),
        .want = worst->ruled.kind == RULED_OPEN ? NULL : element_format(type, &worst->want, want),
        .unit = sized && !unwritten ? "ulp" : NULL,
        .error = worst->ruled.error,
        .share = (double)count / (double)judged};
    text message = {0};
    text_add(&message, check->shape.outputs > 1 ? "output %" PRId64 : "the result", worst->output);
    text_add(&message, " %s",
             unwritten ? "was not written" : failures[worst->ruled.kind].complaint);
    if (worst->ruled.kind == RULED_INACCURATE) {
        text_add(&message, " (%.3g ulp)", worst->ruled.allowed);
    }
    if (judged > 1) {
        text_add(&message, "; %" PRId64 " of %" PRId64 " outputs fail so", count, judged);
    }
    if (worst->ruled.hint != NULL && !unwritten) {
        text_add(&message, "; %s", worst->ruled.hint);
    }
    verdict_fail(run->verdict, &found, "%s", message.data);
    free(message.data);
    free(input);
}

void tally_report_unwritten(const plan *check, int64_t output, const element *got, int64_t count) {
    miss first = {.ruled.kind = RULED_OPEN, .output = output, .got = *got};
    report_miss(check, &check->data, &first, count, check->shape.outputs);
}

bool tally_report(const tally *counted, const plan *check, const source *data) {
    int64_t failed = 0;
    for (int kind = RULED_OPEN + 1; kind < RULED_KINDS; kind++) {
        failed += counted->counts[kind];
    }
    int64_t judged = failed + counted->counts[RULED_RIGHT];
    verdict_compared(check->run->verdict, judged);
    for (int kind = RULED_OPEN + 1; kind < RULED_KINDS; kind++) {
        if (counted->counts[kind] > 0) {
            report_miss(check, data, &counted->worst[kind], counted->counts[kind], judged);
        }
    }
    return failed == 0;
}
