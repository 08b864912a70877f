/* Faults in how reduce combines: accumulators, init, determinism and the workspace. */
#include "kernels/planted/altered_call.h"

#include <float.h>
#include <time.h>

enum { BLOCKS = 64, MANY_BLOCKS_FROM = 1 << 14, STEPS_MAX = 1 << 16, SCRATCH_BYTES = 256 };

static bool sums_many_blocks(const assay_call *call) {
    return assay_op_is(call, "reduce.sum") && has_dense_vector(call) &&
           call->inputs->shape[0] >= MANY_BLOCKS_FROM;
}

static bool has_float_output(const assay_call *call, int bits) {
    return assay_dtype_is(call->outputs, ASSAY_FLOAT, bits) ||
           assay_dtype_is(call->outputs, ASSAY_BFLOAT, bits);
}

/* Adds block after block into the output, which rounds each time. `step` is prime to `blocks`. */
static assay_status add_into_output(const assay_target *sound, assay_call *call, int64_t blocks,
                                    int64_t step) {
    assay_status status = ASSAY_OK;
    for (int64_t turn = 0; turn < blocks; turn++) {
        altered_call copy;
        altered_start(&copy, call);
        altered_take_block(&copy, turn * step % blocks, blocks);
        if (turn > 0) {
            altered_accumulate(&copy);
        }
        status = sound->run(&copy.call);
    }
    return status;
}

/* Sums each block to an element of the output's dtype, then sums those. */
static assay_status add_partials(const assay_target *sound, assay_call *call, bool init_each) {
    _Alignas(16) char partials[BLOCKS * 16];
    altered_call copy;
    for (int64_t block = 0; block < BLOCKS; block++) {
        altered_start(&copy, call);
        altered_take_block(&copy, block, BLOCKS);
        altered_unset(&copy, "accumulate");
        if (!init_each) {
            altered_unset(&copy, "init");
        }
        copy.output.data = partials + block * element_bytes(&copy.output);
        sound->run(&copy.call);
    }
    altered_start(&copy, call);
    copy.input.data = partials;
    copy.input.dtype = copy.output.dtype;
    copy.shape[0] = BLOCKS;
    return sound->run(&copy.call);
}

static assay_status accumulate_in_16_bits(const assay_target *sound, assay_call *call) {
    int64_t length = assay_element_count(call->inputs);
    if (!assay_op_is(call, "reduce.sum") || !has_dense_vector(call) ||
        !has_float_output(call, 16) || length == 0) {
        return sound->run(call);
    }
    return add_into_output(sound, call, length < STEPS_MAX ? length : STEPS_MAX, 1);
}

static assay_status keep_partials_in_16_bits(const assay_target *sound, assay_call *call) {
    return sums_many_blocks(call) && has_float_output(call, 16) ? add_partials(sound, call, false)
                                                                : sound->run(call);
}

static assay_status init_each_block(const assay_target *sound, assay_call *call) {
    return sums_many_blocks(call) && assay_attribute_find(call, "init") != NULL
               ? add_partials(sound, call, true)
               : sound->run(call);
}

static assay_status narrow_init(const assay_target *sound, assay_call *call) {
    const assay_attribute *init = assay_attribute_find(call, "init");
    bool is_f64 = has_float_output(call, 64);
    if (init == NULL || !(is_f64 || assay_dtype_is(call->outputs, ASSAY_INT, 64))) {
        return sound->run(call);
    }
    union {
        double real;
        int64_t whole;
    } value;
    memcpy(&value, init->value, sizeof value);
    if (is_f64) {
        value.real = (float)value.real;
    } else {
        value.whole = (int32_t)value.whole;
    }
    altered_call copy;
    altered_start(&copy, call);
    altered_set(&copy, "init", &value);
    return sound->run(&copy.call);
}

static assay_status start_from(const assay_target *sound, assay_call *call, bool applies,
                               const void *value) {
    altered_call copy;
    altered_start(&copy, call);
    if (applies && !has_start(call)) {
        altered_set(&copy, "init", value);
    }
    return sound->run(&copy.call);
}

static assay_status max_from_zero(const assay_target *sound, assay_call *call) {
    return start_from(sound, call, assay_op_is(call, "reduce.max"), &(uint64_t){0});
}

static assay_status max_from_lowest(const assay_target *sound, assay_call *call) {
    return start_from(sound, call, assay_op_is(call, "reduce.max") && has_float_output(call, 32),
                      &(float){-FLT_MAX});
}

static assay_status leave_output_uncleared(const assay_target *sound, assay_call *call) {
    altered_call copy;
    altered_start(&copy, call);
    if (sums_many_blocks(call) && !has_start(call)) {
        altered_accumulate(&copy);
    }
    return sound->run(&copy.call);
}

static bool merges_atomically(const assay_call *call) {
    return sums_many_blocks(call) && has_float_output(call, 32);
}

/* The accuracy that it declares is true, so only the repeats can catch it. */
static assay_status declare_atomic_merge(const assay_target *sound, assay_call *call) {
    assay_status status = sound->supports(call);
    return merges_atomically(call) ? assay_promise(call, "accumulator=f32 depth=256") : status;
}

/* Blocks finish in an order that the clock decides. */
static assay_status merge_atomically(const assay_target *sound, assay_call *call) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return merges_atomically(call) ? add_into_output(sound, call, BLOCKS, now.tv_nsec % 61 | 1)
                                   : sound->run(call);
}

static assay_status ask_for_scratch(const assay_target *sound, assay_call *call) {
    (void)sound;
    call->workspace_size = SCRATCH_BYTES;
    return ASSAY_OK;
}

static assay_status assume_zeroed_scratch(const assay_target *sound, assay_call *call) {
    return start_from(sound, call, sums_many_blocks(call), call->workspace);
}

/* The block that draws the last ticket writes the result, and should then reset the counter. */
static assay_status leave_counter_set(const assay_target *sound, assay_call *call) {
    static int64_t tickets;
    if (sums_many_blocks(call)) {
        tickets += BLOCKS;
        return tickets == BLOCKS ? sound->run(call) : ASSAY_OK;
    }
    return sound->run(call);
}

static assay_status overrun_scratch(const assay_target *sound, assay_call *call) {
    memset(call->workspace, 0, SCRATCH_BYTES + (sums_many_blocks(call) ? sizeof(int32_t) : 0));
    return sound->run(call);
}

static assay_status use_input_as_scratch(const assay_target *sound, assay_call *call) {
    assay_status status = sound->run(call);
    if (sums_many_blocks(call)) {
        memcpy(call->inputs->data, call->outputs->data, (size_t)element_bytes(call->inputs));
    }
    return status;
}

PLANTED_FAULTS(accumulating) = {
    {"accumulator-16-bit", "accumulator", "reduce", "16-bit floats are summed in 16 bits",
     .run = accumulate_in_16_bits},
    {"partials-16-bit", "accumulator", "reduce", "each block's sum is rounded to 16 bits",
     .run = keep_partials_in_16_bits},
    {"init-per-block", "init, identity", "reduce", "every block adds the init",
     .run = init_each_block},
    {"init-narrowed", "init, identity", "reduce", "a 64-bit init passes through 32 bits",
     .run = narrow_init},
    {"max-from-zero", "init, identity", "reduce", "max starts from 0", .run = max_from_zero},
    {"max-from-lowest", "init, identity", "reduce", "max starts from the lowest finite value",
     .run = max_from_lowest},
    {"output-not-cleared", "init, identity", "reduce", "blocks add into whatever the output held",
     .run = leave_output_uncleared},
    {"atomic-merge", "determinism", "reduce", "block sums are merged in the order they finish",
     .run = merge_atomically, .supports = declare_atomic_merge},
    {"workspace-assumed-zero", "workspace", "reduce", "the sum starts from the workspace's bytes",
     .run = assume_zeroed_scratch, .workspace_size = ask_for_scratch},
    {"counter-left-set", "workspace", "reduce", "the last-block counter is never reset",
     .run = leave_counter_set},
    {"workspace-understated", "workspace", "reduce", "it uses four bytes more than it asked for",
     .run = overrun_scratch, .workspace_size = ask_for_scratch},
    {"input-modified", "workspace", "reduce", "the input serves as scratch space",
     .run = use_input_as_scratch},
    {0},
};
