#include "suites/engines/accuracy/cases.h"

#include "core/memory.h"
#include "reference/function.h"
#include "suites/case.h"
#include "suites/engines/accuracy/call.h"
#include "suites/engines/accuracy/judge.h"
#include "suites/engines/accuracy/points.h"
#include "suites/judge.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_ELEMENTS = 1 << 19, SAMPLES_MAX = 1 << 24 };

/* Where a call is longer than its points, they repeat, and a result is judged again only if its
 * bits differ. */
typedef struct point_check {
    point_call *call;
    const point_rule *rule;
    const point *points;
    int64_t count;
    truth *truths;
    judgement *judgements;
    result_block first; /* the first call's first copy of the results */
    result_block chunk;
    int64_t chunk_length; /* a whole number of copies */
    bool has_first;
    point_tally tally;
} point_check;

static bool make_room(point_check *check) {
    trial *run = check->call->run;
    int64_t copies = CHUNK_ELEMENTS / check->count + 1;
    int64_t length = copies * check->count;
    check->chunk_length = length < check->call->size ? length : check->call->size;
    check->truths = run->scratch(run, check->count, sizeof *check->truths);
    check->judgements = run->scratch(run, check->count, sizeof *check->judgements);
    return check->truths != NULL && check->judgements != NULL &&
           point_call_block(check->call, check->count, &check->first) &&
           point_call_block(check->call, check->chunk_length, &check->chunk);
}

/* Tallies the result at `index` of a block, which belongs to point `index % count`. */
static void record(point_check *check, const result_block *block, int64_t index, judgement judged) {
    point got = result_block_point(block, index);
    int64_t which = index % check->count;
    point_tally_add(&check->tally, &check->points[which], &check->truths[which], &got, &judged);
}

static bool judge_first_copy(point_check *check) {
    const point_rule *rule = check->rule;
    if (!point_call_read(check->call, 0, check->count, &check->first)) {
        return false;
    }
#pragma omp parallel for schedule(dynamic, 16) if (check->count > 16)
    for (int64_t i = 0; i < check->count; i++) {
        point got = result_block_point(&check->first, i);
        check->truths[i] = function_truth(rule->function, rule->type, &check->points[i]);
        check->judgements[i] = rule->judge(rule, &check->points[i], &check->truths[i], &got);
    }
    for (int64_t i = 0; i < check->count; i++) {
        record(check, &check->first, i, check->judgements[i]);
    }
    return true;
}

static bool same_as_first(const point_check *check, int64_t index, int64_t length) {
    for (int output = 0; output < check->first.outputs; output++) {
        if (memcmp(result_block_element(&check->chunk, output, index),
                   result_block_element(&check->first, output, index % check->count),
                   (size_t)length * check->first.type->size) != 0) {
            return false;
        }
    }
    return true;
}

static void compare_chunk(point_check *check, int64_t length) {
    for (int64_t copy = 0; copy < length; copy += check->count) {
        int64_t end = copy + check->count < length ? copy + check->count : length;
        if (same_as_first(check, copy, end - copy)) {
            continue;
        }
        for (int64_t index = copy; index < end; index++) {
            if (!same_as_first(check, index, 1)) {
                int64_t which = index - copy;
                point got = result_block_point(&check->chunk, index);
                record(check, &check->chunk, index,
                       check->rule->judge(check->rule, &check->points[which], &check->truths[which],
                                          &got));
            }
        }
    }
}

static bool compare_copies(point_check *check) {
    for (int64_t start = 0; start < check->call->size; start += check->chunk_length) {
        int64_t rest = check->call->size - start;
        int64_t length = rest < check->chunk_length ? rest : check->chunk_length;
        if (!point_call_read(check->call, start, length, &check->chunk)) {
            return false;
        }
        compare_chunk(check, length);
    }
    return true;
}

static bool check_results(void *context) {
    point_check *check = context;
    verdict *judged = check->call->run->verdict;
    if (check->call->size == 0) {
        /* All that an empty call can do wrong is fail or write, and it did neither. */
        verdict_compared(judged, 1);
        return true;
    }
    check->has_first = check->has_first || (make_room(check) && judge_first_copy(check));
    if (!check->has_first || !compare_copies(check)) {
        return false;
    }
    point_tally_report(&check->tally, check->rule, judged);
    return verdict_status(judged) == RESULT_PASS;
}

static char *describe_point(void *context, int handle, int64_t index) {
    (void)handle;
    const point_check *check = context;
    return operands_format(check->rule->function->inputs, check->rule->type,
                           &check->points[index % check->count]);
}

static bool give_reference(void *context, int handle, int64_t first, int64_t count,
                           void *elements) {
    const point_check *check = context;
    const point_rule *rule = check->rule;
    const dtype *type = operand_dtype(rule->function->results, rule->type);
    int output = handle == check->call->outputs[0] ? 0 : 1;
    int64_t distinct = count < check->count ? count : check->count;
    char *place = elements;
#pragma omp parallel for schedule(dynamic, 16) if (distinct > 16)
    for (int64_t i = 0; i < distinct; i++) {
        int64_t which = (first + i) % check->count;
        truth want = check->has_first
                         ? check->truths[which]
                         : function_truth(rule->function, rule->type, &check->points[which]);
        point rounded = truth_rounded(&want);
        operand_store(type, &rounded, output, place + (size_t)i * type->size);
    }
    for (size_t at = (size_t)distinct * type->size; at < (size_t)count * type->size; at++) {
        place[at] = place[at - (size_t)distinct * type->size];
    }
    return true;
}

static void load(const test_case *subject, const char *key, operand_list list, point *points) {
    const dtype *type = operand_dtype(list, subject->type);
    int64_t count = case_element_count(subject, key);
    char *elements = memory_array((size_t)count, type->size);
    case_elements(subject, key, type, elements);
    for (int64_t i = 0; i < count; i++) {
        if (i % list.count == 0) {
            points[i / list.count] = (point){0};
        }
        operand_load(type, elements + (size_t)i * type->size, (int)(i % list.count),
                     &points[i / list.count]);
    }
    free(elements);
}

int64_t point_values_count(const test_case *subject, const math_function *function) {
    return case_element_count(subject, "values") / function->inputs.count;
}

void point_values_load(const test_case *subject, const math_function *function, point *points) {
    load(subject, "values", function->inputs, points);
}

static bool is_rounded_part(const truth *want, int part, double expected) {
    double rounded = want->part[part].rounded;
    if (isnan(expected)) {
        return isnan(rounded) || want->may_be_nan[part];
    }
    return fabs(expected) == fabs(rounded) &&
           (want->sign_is_free[part] || !signbit(expected) == !signbit(rounded));
}

static bool confirm(const math_function *function, const dtype *type, const point *at,
                    const point *expected, problem *why) {
    truth want = function_truth(function, type, at);
    if (is_rounded_part(&want, 0, expected->part[0]) &&
        is_rounded_part(&want, 1, expected->part[1])) {
        return true;
    }
    point rounded = truth_rounded(&want);
    char *input = operands_format(function->inputs, type, at);
    char *right = operands_format(function->results, type, &rounded);
    char *wrong = operands_format(function->results, type, expected);
    problem_with_key(
        why, "expect",
        "expect has %s, but %s(%s) correctly rounded to %s is %s; write that, or leave "
        "expect out",
        wrong, function->name, input, type->name, right);
    free(input);
    free(right);
    free(wrong);
    return false;
}

static bool settle_expect(test_case *subject, const math_function *function, problem *why) {
    operand_list results = function->results;
    int64_t count = point_values_count(subject, function);
    if (case_element_count(subject, "expect") != count * results.count) {
        return problem_with_key(
            why, "expect", "expect has %" PRId64 " numbers; give %" PRId64 ", %d for each point",
            case_element_count(subject, "expect"), count * results.count, results.count);
    }
    if (!case_settle_elements(subject, "expect", operand_dtype(results, subject->type), why)) {
        return false;
    }
    point *points = memory_array(2 * (size_t)count, sizeof *points);
    point *expected = points + count;
    point_values_load(subject, function, points);
    load(subject, "expect", results, expected);
    bool confirmed = true;
    for (int64_t i = 0; confirmed && i < count; i++) {
        confirmed = confirm(function, subject->type, &points[i], &expected[i], why);
    }
    free(points);
    return confirmed;
}

/* Respells both keys, and holds `expect` against the reference. */
static bool point_values_settle(test_case *subject, const math_function *function, problem *why) {
    if (!case_has(subject, "values")) {
        return !case_has(subject, "expect") ||
               problem_with_key(why, "expect", "expect needs values; add the inputs that give it");
    }
    int64_t count = case_element_count(subject, "values");
    if (count == 0) {
        return problem_with_key(why, "values", "values is empty; for an empty call write size: 0");
    }
    if (count % function->inputs.count != 0) {
        return problem_with_key(why, "values",
                                "%s takes two inputs, but values has %" PRId64
                                "; list them in pairs, as in [first, second, first, second]",
                                function->name, count);
    }
    return case_settle_elements(subject, "values", operand_dtype(function->inputs, subject->type),
                                why) &&
           (!case_has(subject, "expect") || settle_expect(subject, function, why));
}

static const math_function *function_of(const point_family *kin, const test_case *subject) {
    problem ignored;
    return kin->find(subject->op, &ignored);
}

/* The number of distinct points. */
static int64_t point_count(const point_family *kin, const test_case *subject) {
    const math_function *function = function_of(kin, subject);
    int64_t fixed = case_has(subject, "values")
                        ? point_values_count(subject, function)
                        : kin->grid_size(case_text(subject, "region"), function);
    int64_t count = fixed > 0 ? fixed : case_count(subject, "samples");
    int64_t size = arrangement_size(subject, count);
    return size > 0 && (size < count || arrangement_has_aliases(subject)) ? size : count;
}

bool key_within(const test_case *subject, const char *key, double least, double most,
                problem *why) {
    double value = case_real(subject, key);
    return !case_has(subject, key) || (value >= least && value <= most) ||
           problem_with_key(why, key, "%s is %s; give a number from %.15g to %.15g", key,
                            case_text(subject, key), least, most);
}

bool keys_apart(const test_case *subject, const char *key, const char *other, problem *why) {
    return !case_has(subject, key) || !case_has(subject, other) ||
           problem_with_key(why, key, "%s has no meaning beside %s; remove one of them", key,
                            other);
}

/* Whether each input that is a scalar has one value in all the points. */
static bool scalars_agree(const test_case *subject, const math_function *function) {
    int64_t count = point_values_count(subject, function);
    const dtype *type = operand_dtype(function->inputs, subject->type);
    arrangement form = arrangement_of(subject, function, count);
    int operands = function->inputs.count;
    char *elements = memory_array((size_t)(count * operands), type->size);
    case_elements(subject, "values", type, elements);
    bool agree = arrangement_size(subject, count) == count;
    for (int64_t i = operands; agree && i < count * operands; i++) {
        agree = view_span(&form.of[i % operands]) > 1 ||
                memcmp(elements + (size_t)i * type->size,
                       elements + (size_t)(i - operands) * type->size, type->size) == 0;
    }
    free(elements);
    return agree;
}

/* Elements that share memory take their values from one another, so they cannot be chosen freely,
 * or repeat. */
static bool settle_aliases(const point_family *kin, test_case *subject, problem *why) {
    const char *name = case_text(subject, "layout");
    if (case_has(subject, "values")) {
        return (text_equal(name, "scalar") && scalars_agree(subject, function_of(kin, subject))) ||
               problem_with_key(why, "layout",
                                "the layout %s cannot hold these values; only `scalar` takes any, "
                                "with one point for each element and the same scalar in all",
                                name);
    }
    const char *region = case_text(subject, "region");
    if (kin->grid_size(region, function_of(kin, subject)) > 0) {
        return problem_with_key(why, "layout",
                                "the layout %s cannot hold the fixed points of the region %s; use "
                                "a sampled region",
                                name, region);
    }
    if (case_has(subject, "size") || case_has(subject, "shape")) {
        case_unset(subject, "samples");
    }
    return point_count(kin, subject) <= SAMPLES_MAX ||
           problem_with_key(why, "layout", "the layout %s takes at most 2^24 elements", name);
}

settlement point_case_settle(const point_family *kin, test_case *subject, problem *why) {
    const math_function *function = kin->find(subject->op, why);
    if (function == NULL || !keys_apart(subject, "region", "values", why) ||
        !keys_apart(subject, "samples", "values", why) ||
        !keys_apart(subject, "shape", "size", why) ||
        !key_within(subject, "samples", 1, SAMPLES_MAX, why) ||
        !key_within(subject, "size", 0, 0x1p40, why) ||
        !key_within(subject, "offset", 0, 255, why) || !key_within(subject, "ulp", 0, 1e15, why) ||
        !point_values_settle(subject, function, why)) {
        return CASE_BAD;
    }
    if (case_has(subject, "values")) {
        int64_t count = point_values_count(subject, function);
        if (!key_within(subject, "size", (double)count, 0x1p40, why) ||
            !(arrangement_size(subject, count) >= count ||
              problem_with_key(why, "shape", "the shape has no room for %" PRId64 " points",
                               count))) {
            return CASE_BAD;
        }
    } else {
        if (!case_has(subject, "region")) {
            case_set(subject, "region", "ordinary");
        }
        if (kin->grid_size(case_text(subject, "region"), function) > 0) {
            case_unset(subject, "samples");
        }
    }
    if (arrangement_has_aliases(subject) && !settle_aliases(kin, subject, why)) {
        return CASE_BAD;
    }
    return arrangement_settle(subject, function, point_count(kin, subject), why);
}

double point_case_cost(const point_family *kin, const test_case *subject) {
    return 1e-3 + 1e-5 * (double)point_count(kin, subject) +
           1e-7 * (double)arrangement_size(subject, 0);
}

point_rule point_case_rule(const point_family *kin, const test_case *subject) {
    point_rule rule = point_rule_default(function_of(kin, subject), subject->type);
    rule.expected = case_has(subject, "expect");
    rule.ignores_zero_signs = !case_flag(subject, "zero_signs");
    if (rule.function->accuracy != ACCURACY_EXACT) {
        rule.limit = case_real(subject, "ulp");
    }
    return rule;
}

void point_case_check(const point_family *kin, const test_case *subject, point_rule rule,
                      trial *run) {
    int64_t count = point_count(kin, subject);
    arrangement form = arrangement_of(subject, rule.function, count);
    point_call call = {.run = run,
                       .family = kin->name,
                       .function = rule.function,
                       .type = subject->type,
                       .size = arrangement_size(subject, count),
                       .form = &form};
    point *points = point_call_open(&call) ? run->scratch(run, count, sizeof *points) : NULL;
    if (points == NULL) {
        return;
    }
    point_rule_follow_promises(&rule, run);
    if (case_has(subject, "values")) {
        point_values_load(subject, rule.function, points);
    } else {
        const char *region = case_text(subject, "region");
#pragma omp parallel for if (count > 1024)
        for (int64_t i = 0; i < count; i++) {
            points[i] = kin->region_point(region, rule.function, subject->type, run->seed, i);
        }
    }
    point_check check = {.call = &call, .rule = &rule, .points = points, .count = count};
    call_judge how = {.check = check_results,
                      .describe = describe_point,
                      .reference = give_reference,
                      .context = &check,
                      .takes_any_input = true,
                      .aside = judge_only_once(subject, run),
                      .reads_all = true};
    if (point_call_load(&call, points, count)) {
        judge_call(run, &how);
    }
    for (int output = 0; check.has_first && !run->bits_vary && output < check.first.outputs;
         output++) {
        verdict_digest(run->verdict, check.first.of[output],
                       (size_t)count * check.first.type->size);
    }
}
