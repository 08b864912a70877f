#include "suites/engines/fold/findings.h"

#include "core/text.h"
#include "suites/spelling.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { ELEMENTS_SHOWN = 8, SPECIALS_SHOWN = 2, ELEMENTS_SEARCHED = 1 << 20 };

static const struct {
    const char *kind;
    const char *complaint;
} failures[JUDGED_KINDS] = {
    [JUDGED_WRONG_VALUE] = {"wrong-value", "is wrong"},
    [JUDGED_INACCURATE] = {"inaccurate", "errs more than its accumulator and depth allow"},
    [JUDGED_INDEX_RANGE] = {"index-range", "is not an index of its row"},
    [JUDGED_WRONG_INDEX] = {"wrong-index", "is not the index of the extreme"},
    [JUDGED_WRONG_TIE] = {"wrong-tie", "breaks the promised rule for ties"},
};

static bool is_worse(const fold_findings *counted, const fold_judgement *judged, int64_t output) {
    const miss *held = &counted->worst[judged->kind];
    return counted->counts[judged->kind] == 0 || judged->error > held->judged.error ||
           (judged->error == held->judged.error && output < held->output);
}

void fold_findings_add(fold_findings *counted, const fold_case *check, const fold_row *subject,
                       const void *got) {
    fold_judgement judged = check->judge->judge(check, subject, got);
    if (judged.kind > JUDGED_OPEN && is_worse(counted, &judged, subject->output)) {
        miss *worst = &counted->worst[judged.kind];
        *worst = (miss){.judged = judged,
                        .output = subject->output,
                        .marks = subject->marks,
                        .mark_count = subject->mark_count};
        memcpy(&worst->got, got, check->output.type->size);
        check->judge->want(check, subject, &worst->want);
    }
    if (judged.kind != JUDGED_OPEN && judged.error > counted->largest_error) {
        counted->largest_error = judged.error;
    }
    counted->counts[judged.kind]++;
}

void fold_findings_merge(fold_findings *counted, const fold_findings *other) {
    for (int kind = 0; kind < JUDGED_KINDS; kind++) {
        const miss *offered = &other->worst[kind];
        if (kind > JUDGED_OPEN && other->counts[kind] > 0 &&
            is_worse(counted, &offered->judged, offered->output)) {
            counted->worst[kind] = *offered;
        }
        counted->counts[kind] += other->counts[kind];
    }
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

static void describe_element(text *built, const fold_row *subject, int64_t index, bool with_index) {
    char buffer[ELEMENT_TEXT_SIZE];
    element value = fold_row_element(subject, index);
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
static void describe_specials(text *built, const fold_row *subject, int64_t length) {
    int shown = 0;
    for (int64_t i = 0; i < length && i < ELEMENTS_SEARCHED && shown < SPECIALS_SHOWN; i++) {
        element value = fold_row_element(subject, i);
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

char *fold_describe_input(const fold_case *check, const source *data, const miss *worst) {
    fold_row subject = {.output = worst->output,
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

static void report_miss(const fold_case *check, const source *data, const miss *worst,
                        int64_t count, int64_t judged) {
    trial *run = check->run;
    const dtype *type = check->output.type;
    bool sized =
        worst->judged.kind == JUDGED_WRONG_VALUE || worst->judged.kind == JUDGED_INACCURATE;
    char got[ELEMENT_TEXT_SIZE];
    char want[ELEMENT_TEXT_SIZE];
    char *input = fold_describe_input(check, data, worst);
    finding found = {.kind = failures[worst->judged.kind].kind,
                     .input = input,
                     .got = element_format(type, &worst->got, got),
                     .want = element_format(type, &worst->want, want),
                     .unit = sized ? "ulp" : NULL,
                     .error = worst->judged.error,
                     .share = (double)count / (double)judged};
    text message = {0};
    text_add(&message, check->shape.outputs > 1 ? "output %" PRId64 : "the result", worst->output);
    text_add(&message, " %s", failures[worst->judged.kind].complaint);
    if (worst->judged.kind == JUDGED_INACCURATE) {
        text_add(&message, " (%.3g ulp)", worst->judged.allowed);
    }
    if (judged > 1) {
        text_add(&message, "; %" PRId64 " of %" PRId64 " outputs fail so", count, judged);
    }
    if (worst->judged.hint != NULL) {
        text_add(&message, "; %s", worst->judged.hint);
    }
    verdict_fail(run->verdict, &found, "%s", message.data);
    free(message.data);
    free(input);
}

bool fold_findings_report(const fold_findings *counted, const fold_case *check,
                          const source *data) {
    int64_t failed = 0;
    for (int kind = JUDGED_OPEN + 1; kind < JUDGED_KINDS; kind++) {
        failed += counted->counts[kind];
    }
    int64_t judged = failed + counted->counts[JUDGED_RIGHT];
    verdict_compared(check->run->verdict, judged);
    for (int kind = JUDGED_OPEN + 1; kind < JUDGED_KINDS; kind++) {
        if (counted->counts[kind] > 0) {
            report_miss(check, data, &counted->worst[kind], counted->counts[kind], judged);
        }
    }
    return failed == 0;
}
