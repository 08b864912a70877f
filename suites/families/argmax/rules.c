#include "suites/families/argmax/rules.h"

#include <math.h>

argmax_rules argmax_rules_of(const trial *run) {
    double empty_index = trial_promised_number(run, "empty", NAN);
    bool has_empty_index = fabs(empty_index) < 0x1p63;
    return (argmax_rules){
        .first_tie = trial_promised(run, "ties", "first"),
        .last_tie = trial_promised(run, "ties", "last"),
        .nan_propagates =
            trial_promised(run, "nan", "propagate") || trial_promised(run, "nan", "any"),
        .any_nan = trial_promised(run, "nan", "any"),
        .nan_ignored = trial_promised(run, "nan", "ignore"),
        .flushes = trial_promised(run, "subnormals", "flush"),
        .has_empty_index = has_empty_index,
        .empty_index = has_empty_index ? (int64_t)empty_index : 0,
    };
}

static int64_t wanted_index(const fold_case *check, const extreme *best) {
    const argmax_rules *rules = check->rules;
    if (check->shape.length == 0) {
        return rules->empty_index;
    }
    if (best->first_nan >= 0 && (!rules->nan_ignored || best->first < 0)) {
        return best->first_nan;
    }
    return rules->last_tie ? best->last : best->first;
}

static fold_judgement_kind judge_other_index(const fold_case *check, const fold_row *subject,
                                             int64_t index) {
    const argmax_rules *rules = check->rules;
    const extreme *best = &subject->truth.best;
    const dtype *type = check->data.type;
    element held = fold_row_element(subject, index);
    scalar value = scalar_load(type, &held, 0);
    if (best->first_nan >= 0 && rules->nan_propagates) {
        return !isnan(value.real)                    ? JUDGED_WRONG_INDEX
               : rules->first_tie && !rules->any_nan ? JUDGED_WRONG_TIE
                                                     : JUDGED_RIGHT;
    }
    bool is_float = type->kind == KIND_FLOAT;
    if (is_float && rules->flushes && fabs(best->value.real) < real_least_normal(type)) {
        return fabs(value.real) < real_least_normal(type) ? JUDGED_RIGHT : JUDGED_WRONG_INDEX;
    }
    if (is_float ? value.real != best->value.real : value.bits != best->value.bits) {
        return JUDGED_WRONG_INDEX;
    }
    return rules->first_tie || rules->last_tie ? JUDGED_WRONG_TIE : JUDGED_RIGHT;
}

static fold_judgement_kind judge_index(const fold_case *check, const fold_row *subject,
                                       int64_t index) {
    const argmax_rules *rules = check->rules;
    const extreme *best = &subject->truth.best;
    if (check->shape.length == 0) {
        return index == rules->empty_index ? JUDGED_RIGHT : JUDGED_WRONG_INDEX;
    }
    bool nan_matters = best->first_nan >= 0 && !rules->nan_propagates;
    /* With NaNs left out of a row of nothing else, there is no index to give: JAX's nanargmax
     * gives -1. */
    if (rules->nan_ignored && best->first < 0) {
        return JUDGED_OPEN;
    }
    if (index < 0 || index >= check->shape.length) {
        return JUDGED_INDEX_RANGE;
    }
    if (nan_matters && !rules->nan_ignored) {
        return JUDGED_OPEN;
    }
    return index == wanted_index(check, best) ? JUDGED_RIGHT
                                              : judge_other_index(check, subject, index);
}

static fold_judgement judge(const fold_case *check, const fold_row *subject, const void *got) {
    int64_t index = (int64_t)element_load_bits(check->output.type, got);
    return (fold_judgement){.kind = judge_index(check, subject, index)};
}

static bool want(const fold_case *check, const fold_row *subject, element *wanted) {
    element_store_bits(check->output.type, wanted,
                       (uint64_t)wanted_index(check, &subject->truth.best));
    return check->shape.length > 0;
}

const fold_judge argmax_judge = {.judge = judge, .want = want};
