#include "suites/engines/accuracy/call.h"

#include "core/fields.h"
#include "suites/engines/accuracy/points.h"
#include "suites/judge.h"

#include <stdio.h>
#include <stdlib.h>

static void declare(const point_call *call, tensor_role role, operand_list list, int *handles) {
    view tensor = view_vector(operand_dtype(list, call->type), call->size);
    tensor.misalignment = call->misalignment;
    for (int operand = 0; operand < list.count; operand++) {
        handles[operand] = call->run->declare(call->run, role, &tensor, NULL);
    }
}

bool point_call_open(point_call *call) {
    call->run->begin(call->run, call->family, call->function->name);
    declare(call, TENSOR_INPUT, call->function->inputs, call->inputs);
    declare(call, TENSOR_OUTPUT, call->function->results, call->outputs);
    return call->run->ask(call->run);
}

void point_rule_follow_promises(point_rule *rule, const trial *run) {
    rule->python_rect = trial_promised(run, "rect", "python");
    if (rule->judge != judge_point) {
        return;
    }
    if (run->ulp_limit > 0 && rule->function->accuracy != ACCURACY_EXACT) {
        /* A row that allows more than the default has a reason to. */
        rule->limit = fmax(run->ulp_limit, rule->limit > DEFAULT_ULP_LIMIT ? rule->limit : 0);
    } else {
        rule->limit = fmin(rule->limit, trial_promised_number(run, "ulp", INFINITY));
        rule->limit_from_rounded = trial_promised_number(run, "ulp_from_rounded", INFINITY);
    }
    rule->full_range = trial_promised(run, "range", "full");
    rule->may_flush = !rule->expected && trial_promised(run, "subnormals", "flush");
}

bool point_call_load(point_call *call, const point *points, int64_t count) {
    trial *run = call->run;
    const dtype *type = operand_dtype(call->function->inputs, call->type);
    char *elements = run->scratch(run, count, type->size);
    bool loaded = elements != NULL && run->allocate(run);
    for (int operand = 0; loaded && operand < call->function->inputs.count; operand++) {
        for (int64_t i = 0; i < count; i++) {
            operand_store(type, &points[i], operand, elements + (size_t)i * type->size);
        }
        loaded = run->repeat(run, call->inputs[operand], elements, count);
    }
    return loaded;
}

bool point_call_block(const point_call *call, int64_t count, result_block *block) {
    operand_list results = call->function->results;
    *block = (result_block){.type = operand_dtype(results, call->type), .outputs = results.count};
    for (int output = 0; output < block->outputs; output++) {
        block->of[output] = call->run->scratch(call->run, count, block->type->size);
        if (block->of[output] == NULL) {
            return false;
        }
    }
    return true;
}

bool point_call_read(const point_call *call, int64_t first, int64_t count,
                     const result_block *block) {
    for (int output = 0; output < block->outputs; output++) {
        if (!call->run->read(call->run, call->outputs[output], first, count, block->of[output])) {
            return false;
        }
    }
    return true;
}

void point_call_note_poison(const point_call *call, const result_block *block, int64_t index,
                            judgement *judged) {
    for (int part = 0; part < RESULT_PARTS_MAX; part++) {
        if (judged->failure[part] != POINT_HELD &&
            call->run->is_poison(
                call->run, block->type,
                result_block_element(block, part / dtype_parts(block->type), index))) {
            judged->failure[part] = POINT_UNWRITTEN;
        }
    }
}

typedef struct point_reading {
    const point_call *call;
    const result_block *block;
} point_reading;

static bool read_results(void *context) {
    const point_reading *job = context;
    return point_call_read(job->call, 0, job->call->size, job->block);
}

bool point_call_evaluate(point_call *call, const point *points, int64_t count,
                         result_block *block) {
    call_judge how = {.check = read_results,
                      .context = &(point_reading){call, block},
                      .checks_unwritten = call->finds_unwritten};
    return point_call_open(call) && point_call_load(call, points, count) &&
           point_call_block(call, call->size, block) && judge_call(call->run, &how);
}

point result_block_point(const result_block *block, int64_t index) {
    point got = {0};
    for (int output = 0; output < block->outputs; output++) {
        operand_load(block->type, result_block_element(block, output, index), output, &got);
    }
    return result_of_parts(got.part[0], got.part[1]);
}

/* Hex floats carry every value exactly, with its sign. */
static json_t *point_to_json(const point *at) {
    char spelled[POINT_PARTS_MAX * 32];
    snprintf(spelled, sizeof spelled, "%a %a %a %a", at->part[0], at->part[1], at->part[2],
             at->part[3]);
    return json_string(spelled);
}

point points_item(const json_t *points, size_t index) {
    point at = {0};
    const char *rest = json_string_value(json_array_get(points, index));
    for (int part = 0; rest != NULL && part < POINT_PARTS_MAX; part++) {
        char *end = NULL;
        at.part[part] = strtod(rest, &end);
        rest = end;
    }
    return at;
}

json_t *points_list(const point *points, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(list, point_to_json(&points[i]));
    }
    return list;
}

json_t *points_question(const math_function *function, const dtype *type, const point *points,
                        size_t count) {
    return json_pack("{s:s, s:s, s:o}", "op", function->name, "dtype", type->name, "points",
                     points_list(points, count));
}

json_t *points_answer(point_call *call, const json_t *list) {
    trial *run = call->run;
    point *points = run->scratch(run, call->size, sizeof *points);
    for (int64_t i = 0; points != NULL && i < call->size; i++) {
        points[i] = points_item(list, (size_t)i);
    }
    result_block results;
    if (points == NULL || !point_call_evaluate(call, points, call->size, &results)) {
        return NULL;
    }
    json_t *answer = json_array();
    for (int64_t i = 0; i < call->size; i++) {
        point got = result_block_point(&results, i);
        json_array_append_new(answer, point_to_json(&got));
    }
    return answer;
}

bool points_question_read(const json_t *question, trial *run, const point_family *kin,
                          point_call *call) {
    problem why;
    *call = (point_call){.run = run,
                         .family = kin->name,
                         .function = kin->find(field_text_or(question, "op", ""), &why),
                         .type = dtype_find(field_text_or(question, "dtype", ""), &why),
                         .size = (int64_t)json_array_size(json_object_get(question, "points"))};
    return (call->function != NULL && call->type != NULL) ||
           verdict_error(run->verdict, "%s", why.text);
}
