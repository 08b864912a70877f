#include "suites/engines/accuracy/check.h"

#include "suites/engines/accuracy/operands.h"
#include "suites/engines/accuracy/tally.h"
#include "suites/judge.h"

#include <math.h>
#include <string.h>

enum { CHUNK_ELEMENTS = 1 << 19 };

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

void point_rule_follow_promises(point_rule *rule, const trial *run) {
    rule->python_rect = trial_promised(run, "rect", "python");
    if (rule->judge != judge_point) {
        return;
    }
    rule->limit = fmin(rule->limit, trial_promised_number(run, "ulp", INFINITY));
    rule->limit_from_rounded = trial_promised_number(run, "ulp_from_rounded", INFINITY);
    rule->full_range = trial_promised(run, "range", "full");
    rule->may_flush = trial_promised(run, "subnormals", "flush");
}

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

static void judge_departure(point_check *check, int64_t index) {
    int64_t which = index % check->count;
    point got = result_block_point(&check->chunk, index);
    record(check, &check->chunk, index,
           check->rule->judge(check->rule, &check->points[which], &check->truths[which], &got));
}

static void compare_chunk(point_check *check, int64_t length) {
    for (int64_t copy = 0; copy < length; copy += check->count) {
        int64_t end = copy + check->count < length ? copy + check->count : length;
        if (same_as_first(check, copy, end - copy)) {
            continue;
        }
        for (int64_t index = copy; index < end; index++) {
            if (!same_as_first(check, index, 1)) {
                judge_departure(check, index);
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

void check_points(point_call *call, const point_rule *rule, const point *points, int64_t count) {
    trial *run = call->run;
    point_check check = {.call = call, .rule = rule, .points = points, .count = count};
    if (point_call_load(call, points, count)) {
        judge_call(run, &(call_judge){.check = check_results,
                                      .describe = describe_point,
                                      .context = &check,
                                      .takes_any_input = true,
                                      .reads_all = true});
    }
    for (int output = 0; check.has_first && !run->bits_vary && output < check.first.outputs;
         output++) {
        verdict_digest(run->verdict, check.first.of[output],
                       (size_t)count * check.first.type->size);
    }
}
