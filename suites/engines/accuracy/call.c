#include "suites/engines/accuracy/call.h"

#include "suites/engines/accuracy/operands.h"
#include "suites/judge.h"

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
