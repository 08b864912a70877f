/* Faults of random number generators. Most give the sound generator a changed call. */
#include "kernels/planted/fault.h"

#include <math.h>

enum { ATTRIBUTES_MAX = 32, OUTPUTS_MAX = 32 };

/* Runs `call` with one attribute replaced. Of two with one name, a target finds the first. */
static assay_status run_with(const assay_target *sound, const assay_call *call,
                             assay_attribute replacement) {
    assay_attribute attributes[ATTRIBUTES_MAX] = {replacement};
    for (int32_t i = 0; i < call->attribute_count; i++) {
        attributes[i + 1] = call->attributes[i];
    }
    assay_call changed = *call;
    changed.attributes = attributes;
    changed.attribute_count++;
    return sound->run(&changed);
}

static assay_status run_with_integer(const assay_target *sound, const assay_call *call,
                                     const char *name, int64_t value) {
    return run_with(sound, call, (assay_attribute){name, ASSAY_INTEGERS, 1, &value});
}

static int is_script(const assay_call *call) {
    return assay_op_is(call, "rng.script");
}

static assay_status offset_ignored(const assay_target *sound, assay_call *call) {
    return run_with_integer(sound, call, "offset", 0);
}

static assay_status seed_cut(const assay_target *sound, assay_call *call) {
    return run_with_integer(sound, call, "seed", attribute_integer(call, "seed", 0) & UINT32_MAX);
}

static assay_status counter_halved(const assay_target *sound, assay_call *call) {
    if (is_script(call)) {
        return sound->run(call);
    }
    uint64_t position = (uint64_t)attribute_integer(call, "offset", 0);
    assay_status status = ASSAY_OK;
    for (int32_t i = 0; i < call->output_count && status == ASSAY_OK; i++) {
        assay_call single = *call;
        single.outputs = &call->outputs[i];
        single.output_count = 1;
        status = run_with_integer(sound, &single, "offset", (int64_t)position);
        position += (uint64_t)assay_element_count(single.outputs) / 2;
    }
    return status;
}

/* As if each thread had a subsequence of its own: right only for the grid that it usually picks. */
static assay_status follows_grid(const assay_target *sound, assay_call *call) {
    uint64_t offset = (uint64_t)attribute_integer(call, "offset", 0);
    uint64_t threads = 256 * (uint64_t)attribute_integer(call, "blocks", 0);
    return run_with_integer(sound, call, "offset", (int64_t)(offset + threads));
}

static assay_status run_resized(const assay_target *sound, assay_call *call, int64_t length) {
    assay_tensor output = call->outputs[0];
    output.shape = &length;
    assay_call changed = *call;
    changed.outputs = &output;
    return sound->run(call->output_count == 1 ? &changed : call);
}

static assay_status last_unwritten(const assay_target *sound, assay_call *call) {
    int64_t length = call->outputs[0].shape[0];
    return run_resized(sound, call, length - length % 2);
}

static assay_status one_past_end(const assay_target *sound, assay_call *call) {
    int64_t length = call->outputs[0].shape[0];
    return run_resized(sound, call, length + length % 2);
}

static assay_status run_soundly(const assay_target *sound, assay_call *call) {
    return sound->run(call);
}

static assay_status promise_never_one(const assay_target *sound, assay_call *call) {
    assay_status status = sound->supports(call);
    return status == ASSAY_OK ? assay_promise(call, "range=closed-open") : status;
}

static assay_status too_wide(const assay_target *sound, assay_call *call) {
    double stddev = 1.02 * attribute_real(call, "stddev", 1);
    return run_with(sound, call, (assay_attribute){"stddev", ASSAY_REALS, 1, &stddev});
}

static void round_to_counts(const assay_tensor *output, double rate) {
    for (int64_t i = 0; i < output->shape[0]; i++) {
        float normal = 0;
        memcpy(&normal, (uint32_t *)output->data + i, sizeof normal);
        ((uint32_t *)output->data)[i] = (uint32_t)fmax(round(rate + sqrt(rate) * normal), 0);
    }
}

static assay_status poisson_as_normal(const assay_target *sound, assay_call *call) {
    double rate = attribute_real(call, "rate", 1);
    if (!assay_op_is(call, "rng.poisson") || rate < 30 || call->output_count > OUTPUTS_MAX ||
        !assay_dtype_is(call->outputs, ASSAY_UINT, 32)) {
        return sound->run(call);
    }
    assay_tensor outputs[OUTPUTS_MAX];
    for (int32_t i = 0; i < call->output_count; i++) {
        outputs[i] = call->outputs[i];
        outputs[i].dtype.code = ASSAY_FLOAT;
    }
    assay_call changed = *call;
    changed.op = "rng.normal";
    changed.outputs = outputs;
    assay_status status = sound->run(&changed);
    for (int32_t i = 0; i < call->output_count; i++) {
        round_to_counts(&outputs[i], rate);
    }
    return status;
}

PLANTED_FAULTS(rng) = {
    {"offset-ignored", "RNG offset", "rng", "starts at 0 whatever the offset",
     .run = offset_ignored},
    {"counter-halved", "RNG offset", "rng", "a call advances the counter by half of its count",
     .run = counter_halved},
    {"seed-high-word-dropped", "RNG offset", "rng", "keeps 32 bits of the seed", .run = seed_cut},
    {"stream-follows-grid", "RNG geometry", "rng", "the stream depends on the size of the grid",
     .run = follows_grid},
    {"last-value-unwritten", "RNG count", "rng", "rounds an odd count down", .run = last_unwritten},
    {"value-past-end", "RNG count", "rng", "rounds an odd count up", .run = one_past_end},
    {"endpoint-leaks", "RNG range", "rng", "promises [0, 1), but the largest words round to 1",
     .run = run_soundly, .supports = promise_never_one},
    {"wrong-variance", "RNG range", "rng", "normal values are 2% too wide", .run = too_wide},
    {"poisson-as-normal", "RNG range", "rng", "rounds a normal value from rate 30 up",
     .run = poisson_as_normal},
    {0},
};
