/* The index of the greatest or least element, flat or along one axis. */
#include "suites/family.h"

#include "core/text.h"
#include "suites/engines/fold/check.h"
#include "suites/engines/fold/probes.h"
#include "suites/engines/fold/settle.h"
#include "suites/families/argmax/rules.h"

static const table_key keys[] = {
    FOLD_FORM_KEYS,
    {"order", KEY_WORD, "logical", "logical storage", "the order in which a flat index counts"},
    FOLD_DATA_KEYS,
    {0},
};

static const promise_key promises[] = {
    {"ties", KEY_WORD, "first last"}, {"nan", KEY_WORD, "propagate any ignore"},
    {"index", KEY_DTYPE, NULL},       {"flat", KEY_WORD, "logical storage"},
    {"empty", KEY_REAL, NULL},        {0},
};

static fold_op op_of(const test_case *subject) {
    return text_equal(subject->op, "argmin") ? FOLD_MIN : FOLD_MAX;
}

static void count_in_storage_order(fold_case *check) {
    layout form = check->shape.form;
    check->shape = geometry_of(&form, true);
}

static void start(fold_case *check, const test_case *subject, uint64_t seed) {
    fold_case_start(check, subject, op_of(subject), &dtypes[DTYPE_I64], seed);
    check->judge = &argmax_judge;
    if (case_is(subject, "order", "storage")) {
        count_in_storage_order(check);
    }
}

static bool order_is_defined(const test_case *subject) {
    layout form = layout_of(subject);
    return !case_has(subject, "order") ||
           (!case_has(subject, "axes") && !case_has(subject, "random") &&
            layout_is_permutation(&form.input));
}

static bool expect_is_right(test_case *subject, problem *why) {
    const argmax_rules as_numpy = {.first_tie = true, .nan_propagates = true};
    fold_case check;
    start(&check, subject, 0);
    check.rules = &as_numpy;
    bool right = fold_settle_expect(subject, &check, why);
    fold_case_end(&check);
    return right;
}

static settlement settle(test_case *subject, problem *why) {
    if (subject->type->kind == KIND_COMPLEX) {
        problem_set(why, "%s is not defined on %s", subject->op, subject->type->name);
        return CASE_UNDEFINED;
    }
    settlement settled = fold_settle(subject, true, why);
    if (settled != CASE_SETTLED) {
        return settled;
    }
    if (!order_is_defined(subject)) {
        problem_with_key(why, "order", "storage order is for the flat index of a dense layout");
        return CASE_UNDEFINED;
    }
    return !case_has(subject, "expect") || expect_is_right(subject, why) ? CASE_SETTLED : CASE_BAD;
}

static bool follow_promises(fold_case *check, const test_case *subject) {
    const argmax_rules *rules = check->rules;
    verdict *judged = check->run->verdict;
    const dtype *index = trial_promised_dtype(check->run, "index", check->output.type);
    int64_t length = check->shape.length;
    if (!dtype_is_integer(index) ||
        (length > 0 && (uint64_t)length - 1 > scalar_highest(index).bits)) {
        return verdict_skip(judged, "its %s indices do not reach this far", index->name);
    }
    if (length == 0 && !rules->has_empty_index) {
        return verdict_skip(judged, "%s of no elements is unspecified", subject->op);
    }
    const view *input = &check->shape.form.input;
    if (trial_promised(check->run, "flat", "storage") && !case_has(subject, "axes")) {
        if (!layout_is_permutation(input)) {
            return verdict_skip(judged, "its flat index is in storage order, which needs a dense "
                                        "layout");
        }
        count_in_storage_order(check);
    }
    fold_retype(check, index);
    return true;
}

static void examine(fold_case *check, const test_case *subject, trial *run) {
    fold_declare(check, run, subject);
    if (case_has(subject, "order")) {
        run->set_text(run, "order", case_text(subject, "order"));
    }
    if (!run->ask(run)) {
        return;
    }
    argmax_rules rules = argmax_rules_of(run);
    bool exact = case_is(subject, "data", "exact") && !case_has(subject, "values");
    check->rules = &rules;
    check->digests = rules.first_tie || rules.last_tie;
    if (follow_promises(check, subject) && fold_allocate(check) &&
        probes_run(check, exact ? case_count(subject, "passes") : 0, true)) {
        fold_check_outputs(check, 0, "the target's promises leave the index with NaN unspecified");
    }
    check->rules = NULL;
}

static void check_case(const test_case *subject, trial *run) {
    test_case drawn = case_copy(subject);
    layout_draw(&drawn, run->seed, true);
    fold_case check;
    start(&check, &drawn, run->seed);
    examine(&check, &drawn, run);
    fold_case_end(&check);
    case_free(&drawn);
}

static bool shrink(test_case *copy, uint64_t seed, int attempt) {
    static const char *const options[] = {"order", NULL};
    return fold_shrink(copy, seed, attempt, op_of(copy), true, options);
}

static void draw(test_case *subject, dice *rolls) {
    fold_draw(subject, rolls, true);
}

const family family_argmax = {
    .name = "argmax",
    .summary = "the index of the greatest or least element, flat or along an axis",
    .operations = "argmax argmin",
    .keys = keys,
    .promises = promises,
    .settle = settle,
    .cost = fold_cost,
    .check = check_case,
    .shrink = shrink,
    .draw = draw,
};
