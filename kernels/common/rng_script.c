#include "kernels/common/rng_script.h"

#include <stdlib.h>

static rng_action action_named(const char *name, size_t length) {
    static const char *const names[RNG_ACTION_COUNT] = {
        "raw",     "uniform", "normal", "lognormal", "poisson",  "create",
        "destroy", "version", "seed",   "offset",    "ordering", "dimensions"};
    rng_action action = RNG_RAW;
    while (action < RNG_ACTION_COUNT &&
           (strlen(names[action]) != length || strncmp(names[action], name, length) != 0)) {
        action++;
    }
    return action;
}

static rng_step *add_step(rng_script *script, rng_action action, const char *name) {
    rng_step *step = &script->steps[script->count++];
    *step = (rng_step){.action = action, .stddev = 1};
    snprintf(step->name, sizeof step->name, "%.*s", (int)strcspn(name, " "), name);
    return step;
}

static void add_setting(rng_script *script, const assay_call *call, rng_action action,
                        const char *attribute) {
    if (assay_attribute_find(call, attribute) != NULL) {
        add_step(script, action, "")->number = (uint64_t)attribute_integer(call, attribute, 0);
    }
}

static bool read_plain_call(const assay_call *call, rng_script *script) {
    rng_action action = action_named(operation_of(call), strlen(operation_of(call)));
    if (action > RNG_POISSON || call->output_count > RNG_STEPS_MAX / 2) {
        return false;
    }
    add_step(script, RNG_CREATE, attribute_text(call, "generator", "own"));
    if (assay_attribute_find(call, "ordering") != NULL) {
        add_step(script, RNG_ORDERING, attribute_text(call, "ordering", ""));
    }
    add_setting(script, call, RNG_DIMENSIONS, "dimensions");
    add_setting(script, call, RNG_SEED, "seed");
    add_setting(script, call, RNG_OFFSET, "offset");
    for (int32_t i = 0; i < call->output_count; i++) {
        rng_step *step = add_step(script, action, "");
        step->output = &call->outputs[i];
        step->mean = attribute_real(call, "mean", 0);
        step->stddev = attribute_real(call, "stddev", 1);
        step->rate = attribute_real(call, "rate", 1);
    }
    return true;
}

static bool read_steps(const assay_call *call, rng_script *script) {
    const assay_tensor *output = call->outputs;
    script->statuses = &call->outputs[call->output_count - 1];
    for (const char *at = attribute_text(call, "steps", ""); *at != '\0'; at += strspn(at, " ")) {
        size_t length = strcspn(at, "= ");
        rng_action action = action_named(at, length);
        if (action == RNG_ACTION_COUNT || script->count == RNG_STEPS_MAX) {
            return false;
        }
        rng_step *step = add_step(script, action, at[length] == '=' ? at + length + 1 : "");
        step->number = strtoull(step->name, NULL, 10);
        step->rate = strtod(step->name, NULL);
        step->output = action <= RNG_POISSON ? output++ : NULL;
        at += strcspn(at, " ");
    }
    return script->count > 0 && output == script->statuses;
}

bool rng_script_read(const assay_call *call, rng_script *script) {
    script->count = 0;
    script->statuses = NULL;
    return assay_op_is(call, "rng.script") ? read_steps(call, script)
                                           : read_plain_call(call, script);
}
