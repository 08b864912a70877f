#include "suites/engines/accuracy/call.h"

#include "core/clock.h"
#include "suites/engines/accuracy/operands.h"

#include <math.h>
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

static bool holds_poison(const point_call *call, const result_block *block, int output,
                         int64_t index) {
    return call->run->is_poison(call->run, block->type, result_block_element(block, output, index));
}

void point_call_note_poison(const point_call *call, const result_block *block, int64_t index,
                            judgement *judged) {
    for (int part = 0; part < RESULT_PARTS_MAX; part++) {
        if (judged->failure[part] != POINT_HELD &&
            holds_poison(call, block, part / dtype_parts(block->type), index)) {
            judged->failure[part] = POINT_UNWRITTEN;
        }
    }
}

static bool call_and_read(point_call *call, result_block *block) {
    double began = clock_seconds();
    bool called = call->run->call(call->run);
    call->seconds = fmin(call->seconds, clock_seconds() - began);
    return called && point_call_block(call, call->size, block) &&
           point_call_read(call, 0, call->size, block);
}

/* The two calls had different poisons, so a result that was not written differs too. */
static bool check_repeated(const point_call *call, const result_block *first,
                           const result_block *second, int64_t index) {
    trial *run = call->run;
    for (int output = 0; output < first->outputs; output++) {
        if (memcmp(result_block_element(first, output, index),
                   result_block_element(second, output, index), first->type->size) == 0) {
            continue;
        }
        if (holds_poison(call, second, output, index)) {
            return call->finds_unwritten ||
                   verdict_fail(run->verdict, &(finding){.kind = "unwritten"},
                                "a result was left unwritten");
        }
        if (trial_promised(run, "deterministic", "yes")) {
            return point_call_fail_nondeterministic(call);
        }
    }
    return true;
}

bool point_call_fail_nondeterministic(const point_call *call) {
    return verdict_fail(call->run->verdict, &(finding){.kind = "nondeterministic"},
                        "two calls on the same input gave different bits, against the promise "
                        "deterministic=yes");
}

bool point_call_evaluate(point_call *call, const point *points, int64_t count,
                         result_block *block) {
    result_block first;
    call->seconds = INFINITY;
    bool sound = point_call_open(call) && point_call_load(call, points, count) &&
                 call_and_read(call, &first) && call_and_read(call, block);
    for (int64_t i = 0; sound && i < call->size; i++) {
        sound = check_repeated(call, &first, block, i);
    }
    return sound;
}

point result_block_point(const result_block *block, int64_t index) {
    point got = {0};
    for (int output = 0; output < block->outputs; output++) {
        operand_load(block->type, result_block_element(block, output, index), output, &got);
    }
    return result_of_parts(got.part[0], got.part[1]);
}
