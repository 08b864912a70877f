/* Sorting and selection along the last axis. */
#include "suites/case.h"

#include "core/counts.h"
#include "core/memory.h"
#include "core/text.h"
#include "suites/dice.h"
#include "suites/engines/accuracy/cases.h"
#include "suites/families/order/check.h"
#include "suites/families/order/given.h"
#include "suites/families/order/inputs.h"
#include "suites/judge.h"

#include <inttypes.h>

enum { SPELLED_MOST = 32 };

static const table_key keys[] = {
    {"batch", KEY_SHAPE, NULL, NULL, "the leading axes"},
    {"n", KEY_COUNT, NULL, NULL, "the length of a row"},
    {"k", KEY_COUNT, NULL, NULL, "how many elements topk selects; the others ignore it"},
    {"layout", KEY_WORD, "row", "row col broadcast",
     "whether rows or columns are runs, or all rows one"},
    {"pitch", KEY_COUNT, NULL, NULL, "elements from one run of the input to the next"},
    {"stride", KEY_COUNT, "1", NULL, "elements from one element of a run to the next"},
    {"offset", KEY_COUNT, "0", NULL, "elements from a 256-byte boundary to the input"},
    {"out_offset", KEY_COUNT, "0", NULL, "the same for each output"},
    {"data", KEY_WORD, "normal", ORDER_DATA_NAMES, "what the input holds"},
    {"other_n", KEY_COUNT, NULL, NULL, "a second length, at which NaNs must get the same place"},
    JUDGE_ONCE_KEY,
    {"values", KEY_DATA, NULL, NULL, "the elements of the input, row by row"},
    {"files", KEY_FILES, NULL, NULL, "a .npy or .safetensors file for the input x"},
    {0},
};

static const promise_key promises[] = {
    {"ties", KEY_WORD, "first"},         {"nan", KEY_WORD, "highest lowest signed unsupported"},
    {"zeros", KEY_WORD, "equal signed"}, {"sorted", KEY_WORD, "yes no"},
    {"index", KEY_DTYPE, NULL},          {0},
};

static bool keys_are_sound(test_case *subject, problem *why) {
    int64_t batch[VIEW_RANK_MAX];
    if (case_shape(subject, "batch", batch) == VIEW_RANK_MAX) {
        return problem_with_key(why, "batch", "batch has at most %d axes", VIEW_RANK_MAX - 1);
    }
    if (!text_equal(subject->op, "topk")) {
        case_unset(subject, "k");
    } else if (!case_has(subject, "k")) {
        return problem_set(why, "topk needs k");
    }
    return key_within(subject, "stride", 1, 1024, why) &&
           key_within(subject, "offset", 0, 255, why) &&
           key_within(subject, "out_offset", 0, 255, why) &&
           key_within(subject, "other_n", 2, 0x1p40, why) && order_given_settle(subject, why) &&
           (case_has(subject, "n") || problem_set(why, "%s needs n, values or files", subject->op));
}

static bool keys_agree(test_case *subject, problem *why) {
    if (case_count(subject, "k") > case_count(subject, "n")) {
        return problem_with_key(why, "k", "k is at most n");
    }
    if (dtype_is_integer(subject->type) &&
        (order_request_of(subject).data >= ORDER_ZEROS || case_has(subject, "other_n"))) {
        return problem_with_key(why, "dtype", "%s has no NaN and only one zero",
                                subject->type->name);
    }
    if (!case_has(subject, "batch") &&
        (case_has(subject, "layout") || case_has(subject, "pitch"))) {
        return problem_with_key(why, case_has(subject, "pitch") ? "pitch" : "layout",
                                "layout and pitch need `batch`");
    }
    if (case_has(subject, "pitch") && case_is(subject, "layout", "broadcast")) {
        return problem_with_key(why, "pitch", "rows that are broadcast have no pitch");
    }
    int64_t least = order_least_pitch(subject);
    if (case_count(subject, "pitch") == least) {
        case_unset(subject, "pitch");
    }
    return !case_has(subject, "pitch") || case_count(subject, "pitch") > least ||
           problem_with_key(why, "pitch", "pitch must be at least %" PRId64, least);
}

static settlement settle(test_case *subject, problem *why) {
    if (!keys_are_sound(subject, why)) {
        return CASE_BAD;
    }
    if (subject->type->kind == KIND_COMPLEX || dtype_is_fp8(subject->type)) {
        problem_with_key(why, "dtype", "%s is not defined on %s", subject->op, subject->type->name);
        return CASE_UNDEFINED;
    }
    return keys_agree(subject, why) ? CASE_SETTLED : CASE_UNDEFINED;
}

static double cost(const test_case *subject) {
    order_request request = order_request_of(subject);
    double other = (double)case_count(subject, "other_n");
    return 2e-3 +
           (double)request.rows * (2e-8 * (double)request.n + 2e-7 * ((double)request.k + other));
}

/* Changes a key, and keeps the gap between runs. */
static void resize(test_case *copy, const char *key, int64_t extent) {
    int64_t gap = case_count(copy, "pitch") - order_least_pitch(copy);
    case_set(copy, key, "%" PRId64, extent);
    if (case_count(copy, "k") > case_count(copy, "n")) {
        case_set(copy, "k", "%" PRId64, case_count(copy, "n"));
    }
    if (case_has(copy, "pitch")) {
        case_set(copy, "pitch", "%" PRId64, order_least_pitch(copy) + gap);
    }
}

/* Writes a small input out, so that the row shows it and no longer depends on the seed. */
static void spell_out(test_case *copy, uint64_t seed) {
    order_request request = order_request_of(copy);
    if (case_has(copy, "values") || request.n == 0 ||
        (double)request.rows * (double)request.n > SPELLED_MOST) {
        return;
    }
    order_source source = order_source_for(&request, case_seed(copy, seed));
    uint64_t elements[SPELLED_MOST];
    for (int64_t i = 0; i < request.rows * request.n; i++) {
        element_store_bits(copy->type, (char *)elements + (size_t)i * copy->type->size,
                           order_element(&source, i / request.n, i % request.n));
    }
    case_set_elements(copy, "values", copy->type, elements, request.rows * request.n);
    case_unset(copy, "data");
}

/* A variant that is the case itself, or that does not settle, is passed over by the caller. */
static bool shrink(test_case *copy, uint64_t seed, int attempt) {
    static const char *const options[] = {"other_n", "pitch",      "layout", "stride",
                                          "offset",  "out_offset", "batch"};
    static const char *const extents[] = {"batch", "n", "k"};
    size_t choice = (size_t)attempt;
    if (choice < COUNT_OF(options)) {
        case_unset(copy, options[choice]);
        return true;
    }
    choice -= COUNT_OF(options);
    order_request request = order_request_of(copy);
    const char *key = extents[choice % COUNT_OF(extents)];
    int64_t size = text_equal(key, "batch") ? request.rows : case_count(copy, key);
    /* The third is just past a power of two, where a buffer is likely to end. */
    int64_t past = size > 2 ? (INT64_C(1) << (63 - __builtin_clzll((uint64_t)size - 2))) + 1 : 0;
    const int64_t sizes[] = {1, size / 16, past, size / 2, size - size / 8, size - 1};
    choice /= COUNT_OF(extents);
    if (choice >= COUNT_OF(sizes)) {
        spell_out(copy, seed);
        return choice == COUNT_OF(sizes) && !case_has(copy, "files");
    }
    if (sizes[choice] >= 1 && sizes[choice] < size) {
        resize(copy, key, sizes[choice]);
    }
    return true;
}

static void draw(test_case *subject, dice *rolls) {
    bool selects = text_equal(subject->op, "topk");
    int64_t shape[2];
    dice_shape(rolls, 2, (INT64_C(1) << (selects ? 17 : 15)) * rolls->room, shape);
    /* Long rows are where the algorithms change, so they get more than their half. */
    int longer = shape[1] > shape[0];
    int64_t n = shape[dice_chance(rolls, 0.7) ? longer : !longer];
    int64_t rows = shape[0] * shape[1] / n;
    case_set(subject, "n", "%" PRId64, n);
    case_set(subject, "k", "%" PRId64,
             dice_count(rolls, dice_chance(rolls, 0.9) ? at_most(n, 2048) : n));
    if (rows > 1) {
        case_set(subject, "batch", "%" PRId64, rows);
        dice_word(rolls, subject, "layout",
                  "row row row row row row row row row row col broadcast");
    }
    if (dice_chance(rolls, 0.05)) {
        dice_word(rolls, subject, "stride", "2 3");
    }
    if (rows > 1 && dice_chance(rolls, 0.2)) {
        case_set(subject, "pitch", "%" PRId64,
                 order_least_pitch(subject) + dice_count(rolls, 8) * rolls->grain);
    }
    case_set(subject, "offset", "%" PRId64, dice_offset(rolls));
    case_set(subject, "out_offset", "%" PRId64, dice_offset(rolls));
    dice_word(rolls, subject, "data", "clustered ends " ORDER_DATA_NAMES);
    if (!selects && case_is(subject, "data", "nan") && dice_chance(rolls, 0.5)) {
        case_set(subject, "other_n", "8");
    }
}

const family family_order = {
    .name = "order",
    .summary = "sorting and top-k along the last axis",
    .operations = "sort argsort topk",
    .keys = keys,
    .promises = promises,
    .settle = settle,
    .cost = cost,
    .check = order_check,
    .shrink = shrink,
    .draw = draw,
};
