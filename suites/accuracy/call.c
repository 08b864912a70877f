#include "suites/accuracy/call.h"

#include "suites/accuracy/operands.h"

#include <string.h>

typedef struct tile {
    char *elements;
    int64_t count;
    size_t element_size;
} tile;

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

static void repeat_tile(void *context, int64_t first, int64_t count, void *chunk) {
    const tile *source = context;
    for (int64_t done = 0; done < count;) {
        int64_t start = (first + done) % source->count;
        int64_t length = source->count - start;
        length = length < count - done ? length : count - done;
        memcpy((char *)chunk + (size_t)done * source->element_size,
               source->elements + (size_t)start * source->element_size,
               (size_t)length * source->element_size);
        done += length;
    }
}

bool point_call_load(point_call *call, const point *points, int64_t count) {
    trial *run = call->run;
    const dtype *type = operand_dtype(call->function->inputs, call->type);
    tile source = {run->scratch(run, count, type->size), count, type->size};
    bool loaded = source.elements != NULL && run->allocate(run);
    for (int operand = 0; loaded && operand < call->function->inputs.count; operand++) {
        for (int64_t i = 0; i < count; i++) {
            operand_store(type, &points[i], operand, source.elements + (size_t)i * type->size);
        }
        loaded = run->fill(run, call->inputs[operand], repeat_tile, &source);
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

bool point_call_once(point_call *call, const point *points, result_block *block) {
    return point_call_open(call) && point_call_load(call, points, call->size) &&
           call->run->call(call->run) && point_call_block(call, call->size, block) &&
           point_call_read(call, 0, call->size, block);
}

point result_block_point(const result_block *block, int64_t index) {
    point got = {0};
    for (int output = 0; output < block->outputs; output++) {
        operand_load(block->type, result_block_element(block, output, index), output, &got);
    }
    return got;
}
