#include "suites/families/order/check.h"

#include "core/counts.h"
#include "core/text.h"
#include "reference/scalars.h"
#include "suites/families/order/answers.h"
#include "suites/families/order/findings.h"
#include "suites/families/order/given.h"
#include "suites/judge.h"

#include <inttypes.h>
#include <stdlib.h>

enum { INPUT_HANDLE, EVERY_NAN_PLACE = (1 << NANS_ANYWHERE) - 1 };

/* The places that the target's NaNs may still have, as bits. A case with `other_n` demands that it
 * keep to one in every row and at both lengths, though it promises none. */
typedef struct nan_evidence {
    unsigned places;
    char basis[64];
} nan_evidence;

typedef struct checked_ordering {
    order_request request;
    order_source source;
    order_reader reader;
    order_rule rule;
    order_answers answers;
    bool has_nans;
    bool aside;
    nan_evidence *nans;
} checked_ordering;

/* Whether the first is the fairer account of outputs that fit no rule. */
static bool is_fairer(const order_source *source, const order_tally *one,
                      const order_tally *other) {
    return one->wrong_rows != other->wrong_rows ? one->wrong_rows < other->wrong_rows
                                                : order_flaw_is_of_nans(source, &other->first) >
                                                      order_flaw_is_of_nans(source, &one->first);
}

/* Tries each rule that the promises leave open. Without a rule for ties, outputs that are right for
 * signed zeros are right for equal ones too. */
static bool check_outputs(void *context) {
    checked_ordering *check = context;
    const order_request *request = &check->request;
    bool zeros_are_open = check->source.type->kind == KIND_FLOAT && request->gives_indices &&
                          check->rule.first_ties && !check->rule.keeps_zero_signs;
    order_tally best = {.wrong_rows = INT64_MAX};
    unsigned fitting = 0;
    for (unsigned left = check->nans->places; left != 0; left &= left - 1) {
        order_rule rule = check->rule;
        rule.nans = (nan_place)__builtin_ctz(left);
        for (int pass = 0; pass <= zeros_are_open && (fitting >> rule.nans & 1) == 0; pass++) {
            order_tally tally;
            rule.signed_zeros = zeros_are_open ? pass : rule.signed_zeros;
            if (!order_validate(&check->reader, &rule, &tally)) {
                return false;
            }
            fitting |= (unsigned)(tally.wrong_rows == 0) << rule.nans;
            if (is_fairer(&check->source, &tally, &best)) {
                best = tally;
                check->rule = rule;
            }
        }
        if (!check->has_nans || (fitting != 0 && !check->aside)) {
            break;
        }
    }
    /* With no outputs, what is checked is that the call returns and writes nothing. */
    verdict_compared(check->reader.run->verdict,
                     request->k * request->rows > 0 ? request->k * request->rows : 1);
    if (fitting == 0) {
        return order_report(&check->reader, &check->rule, &best, check->nans->basis);
    }
    if (check->aside) {
        check->nans->places = fitting;
    }
    return true;
}

static bool give_reference(void *context, int handle, int64_t first, int64_t count,
                           void *elements) {
    checked_ordering *check = context;
    bool of_values = handle == check->reader.values_handle;
    const dtype *type = of_values ? check->source.type : check->reader.index_type;
    for (int64_t i = 0; i < count; i++) {
        int64_t row = (first + i) / check->request.k;
        int64_t column = order_answer(&check->answers, row, (first + i) % check->request.k);
        if (column < 0) {
            return false;
        }
        element_store_bits(type, (char *)elements + (size_t)i * type->size,
                           of_values ? order_element(&check->source, row, column)
                                     : (uint64_t)column);
    }
    return true;
}

static view indices_view(const checked_ordering *check) {
    view indices = check->request.output;
    indices.type = check->reader.index_type;
    return indices;
}

static void declare_call(checked_ordering *check, const char *op, trial *run) {
    const order_request *request = &check->request;
    element surround;
    element_store_bits(check->source.type, &surround, check->source.highest);
    run->begin(run, "order", op);
    run->label(run, run->declare(run, TENSOR_INPUT, &request->input, &surround), "x");
    if (request->gives_values) {
        check->reader.values_handle = run->declare(run, TENSOR_OUTPUT, &request->output, NULL);
        run->label(run, check->reader.values_handle, "values");
    }
    if (request->gives_indices) {
        view indices = indices_view(check);
        check->reader.indices_handle = run->declare(run, TENSOR_OUTPUT, &indices, NULL);
        run->label(run, check->reader.indices_handle, "indices");
    }
    if (request->selects) {
        run->set_integers(run, "k", &request->k, 1);
    }
}

static bool follow_promises(checked_ordering *check, trial *run) {
    const order_request *request = &check->request;
    check->source.flushes =
        check->source.type->kind == KIND_FLOAT && trial_promised(run, "subnormals", "flush");
    check->has_nans = order_has_nans(&check->source);
    if (check->has_nans && trial_promised(run, "nan", "unsupported")) {
        return verdict_skip(run->verdict, "it promises nothing of an input with NaN");
    }
    bool highest = trial_promised(run, "nan", "highest");
    bool lowest = trial_promised(run, "nan", "lowest");
    if (highest || lowest || trial_promised(run, "nan", "signed")) {
        *check->nans = (nan_evidence){1U << (highest  ? NANS_HIGHEST
                                             : lowest ? NANS_LOWEST
                                                      : NANS_SIGNED),
                                      "by its promise"};
    }
    check->rule = (order_rule){
        .nans = (nan_place)__builtin_ctz(check->nans->places),
        .signed_zeros = trial_promised(run, "zeros", "signed"),
        .keeps_zero_signs = run->promise(run, "zeros") != NULL,
        .first_ties = trial_promised(run, "ties", "first"),
        .nans_tie = highest || lowest,
        .any_order = request->selects && trial_promised(run, "sorted", "no"),
    };
    if (!request->gives_indices) {
        return true;
    }
    const dtype *index = trial_promised_dtype(run, "index", check->reader.index_type);
    if (!dtype_is_integer(index) ||
        (request->n > 0 && (uint64_t)request->n - 1 > scalar_highest(index).bits)) {
        return verdict_skip(run->verdict, "its %s indices do not reach this far", index->name);
    }
    check->reader.index_type = index;
    view indices = indices_view(check);
    run->redeclare(run, check->reader.indices_handle, &indices);
    return true;
}

static bool check_call(const test_case *subject, trial *run, nan_evidence *nans, bool aside) {
    checked_ordering check = {.request = order_request_of(subject), .aside = aside, .nans = nans};
    check.source = order_source_for(&check.request, run->seed);
    check.reader =
        (order_reader){.run = run, .source = &check.source, .index_type = &dtypes[DTYPE_I64]};
    check.answers = (order_answers){.source = &check.source, .rule = &check.rule};
    declare_call(&check, subject->op, run);
    problem why;
    void *given = NULL;
    bool held = run->ask(run) && (order_given_load(subject, &given, &why) ||
                                  verdict_error(run->verdict, "%s", why.text));
    check.source.given = given;
    held = held && follow_promises(&check, run) && run->allocate(run) &&
           order_reader_start(&check.reader) &&
           run->fill(run, INPUT_HANDLE, order_fill, &check.source) &&
           judge_call(run, &(call_judge){.check = check_outputs,
                                         .reference = give_reference,
                                         .context = &check,
                                         .digests = trial_promised(run, "deterministic", "yes"),
                                         .takes_any_input = true,
                                         .reads_all = check.request.k > 0,
                                         .aside = aside || judge_only_once(subject, run)});
    free(check.answers.sorted);
    free(given);
    return held;
}

/* Learns the place of NaNs from the same case at its other length. */
static bool check_other_length(const test_case *subject, trial *run, nan_evidence *nans) {
    int64_t n = case_count(subject, "other_n");
    test_case other = case_copy(subject);
    case_set(&other, "n", "%" PRId64, n);
    case_set(&other, "k", "%" PRId64, at_most(case_count(subject, "k"), n));
    case_set(&other, "data", "nan");
    case_unset(&other, "pitch");
    case_unset(&other, "values");
    case_unset(&other, "files");
    bool held = check_call(&other, run, nans, true);
    snprintf(nans->basis, sizeof nans->basis, "at length %" PRId64, n);
    case_free(&other);
    return held;
}

void order_check(const test_case *subject, trial *run) {
    nan_evidence nans = {case_has(subject, "other_n") ? EVERY_NAN_PLACE : 1U << NANS_ANYWHERE,
                         "no one rule fits, and by the nearest"};
    if (!case_has(subject, "other_n") || check_other_length(subject, run, &nans)) {
        check_call(subject, run, &nans, false);
    }
}
