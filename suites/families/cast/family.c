/* Conversions between the float dtypes, held to the correctly rounded result. */
#include "suites/case.h"

#include "core/memory.h"
#include "suites/dice.h"
#include "suites/engines/accuracy/cases.h"
#include "suites/families/cast/check.h"
#include "suites/families/cast/rules.h"

#include <inttypes.h>
#include <stdlib.h>

#define CAST_DTYPE_NAMES "e4m3 e5m2 f16 bf16 f32 f64"

static const table_key keys[] = {
    {"out_dtype", KEY_DTYPE, NULL, NULL, "the dtype to convert to; required"},
    {"data", KEY_WORD, "edges", "edges exhaustive", "which inputs to convert"},
    {"values", KEY_DATA, NULL, NULL, "the inputs themselves"},
    {"expect", KEY_EXPECT, NULL, NULL, "the correctly rounded results for values"},
    {"size", KEY_COUNT, NULL, NULL, "the length of the tensors, through which the inputs repeat"},
    {"stride", KEY_COUNT, "1", NULL, "elements from one input to the next"},
    {"offset", KEY_COUNT, "0", NULL, "elements from a 256-byte boundary to the input"},
    {"out_offset", KEY_COUNT, "0", NULL, "the same for the output"},
    {0},
};

static const promise_key promises[] = {
    {"overflow", KEY_WORD, CAST_OVERFLOW_NAMES},
    {0},
};

static bool is_float(const dtype *type, const char *key, problem *why) {
    return type->kind == KIND_FLOAT ||
           problem_with_key(why, key,
                            "cast needs a float dtype, not %s; write one of " CAST_DTYPE_NAMES,
                            type->name);
}

static bool expect_is_right(const test_case *subject, problem *why) {
    cast_rules rules = cast_rules_of(subject->type, case_dtype(subject, "out_dtype"), NULL);
    int64_t count = case_element_count(subject, "expect");
    if (!case_has(subject, "values") || count != case_element_count(subject, "values")) {
        return problem_with_key(why, "expect", "expect needs values, and one result for each");
    }
    char *values = memory_array((size_t)count, rules.from->size);
    char *expected = memory_array((size_t)count, rules.to->size);
    case_elements(subject, "values", rules.from, values);
    case_elements(subject, "expect", rules.to, expected);
    bool right = true;
    for (size_t i = 0; right && i < (size_t)count; i++) {
        double input = element_load_real(rules.from, values + i * rules.from->size, 0);
        double result = element_load_real(rules.to, expected + i * rules.to->size, 0);
        right = cast_allows(&rules, input, result) ||
                problem_with_key(why, "expect",
                                 "item %zu of expect is %.17g, but %.17g rounds to %.17g", i + 1,
                                 result, input, cast_wanted(&rules, input));
    }
    free(values);
    free(expected);
    return right;
}

static bool keys_are_sound(test_case *subject, problem *why) {
    if (!case_has(subject, "out_dtype")) {
        return problem_set(why, "convert needs out_dtype; add one of " CAST_DTYPE_NAMES);
    }
    const dtype *to = case_dtype(subject, "out_dtype");
    if (!is_float(subject->type, "dtype", why) || !is_float(to, "out_dtype", why) ||
        !keys_apart(subject, "data", "values", why) || !keys_apart(subject, "size", "data", why) ||
        !case_settle_elements(subject, "values", subject->type, why) ||
        !case_settle_elements(subject, "expect", to, why)) {
        return false;
    }
    double given = case_has(subject, "values") ? (double)case_element_count(subject, "values") : 0;
    if (case_has(subject, "values") && given == 0) {
        return problem_with_key(why, "values", "values is empty; for no elements, write size: 0");
    }
    return key_within(subject, "size", given, 0x1p40, why) &&
           key_within(subject, "stride", 1, 1024, why) &&
           key_within(subject, "offset", 0, 255, why) &&
           key_within(subject, "out_offset", 0, 255, why) &&
           (!case_has(subject, "expect") || expect_is_right(subject, why));
}

static settlement settle(test_case *subject, problem *why) {
    if (!keys_are_sound(subject, why)) {
        return CASE_BAD;
    }
    const dtype *to = case_dtype(subject, "out_dtype");
    if (to == subject->type) {
        problem_with_key(why, "out_dtype", "%s to %s is no conversion", to->name, to->name);
        return CASE_UNDEFINED;
    }
    if (!cast_has_exhaustive(subject->type, to)) {
        case_unset(subject, "data");
    }
    return CASE_SETTLED;
}

static bool shrink(test_case *copy, uint64_t seed, int attempt) {
    (void)seed;
    static const char *const layout_keys[] = {"stride", "offset", "out_offset"};
    int64_t size = case_count(copy, "size");
    const int64_t sizes[] = {size / 64, size / 2, size - size / 8, size - 1};
    if (attempt < (int)COUNT_OF(layout_keys)) {
        case_unset(copy, layout_keys[attempt]);
        return true;
    }
    size_t choice = (size_t)attempt - COUNT_OF(layout_keys);
    if (size <= 1 || choice >= COUNT_OF(sizes)) {
        return false;
    }
    case_set(copy, "size", "%" PRId64, sizes[choice]);
    return true;
}

static void draw(test_case *subject, dice *rolls) {
    dice_word(rolls, subject, "out_dtype", CAST_DTYPE_NAMES);
    case_set(subject, "size", "%" PRId64, dice_extent(rolls, (1 << 16) * rolls->room));
    dice_word(rolls, subject, "stride", "1 1 1 1 1 1 2 3");
    case_set(subject, "offset", "%" PRId64, dice_offset(rolls));
    case_set(subject, "out_offset", "%" PRId64, dice_offset(rolls));
}

const family family_cast = {
    .name = "cast",
    .summary = "conversions between float dtypes, FP8 included",
    .operations = "convert",
    .keys = keys,
    .promises = promises,
    .settle = settle,
    .cost = cast_cost,
    .check = cast_check,
    .shrink = shrink,
    .draw = draw,
};
