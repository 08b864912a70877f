/* cuRAND's host API, with device generators in `curand` and host generators in `curand-host`. */
#include "kernels/adapters/curand/adapter.h"

#include <stdlib.h>

typedef struct prepared_call {
    curand_generator state;
    int steps_taken;
} prepared_call;

static assay_status status_of(assay_call *call, curandStatus_t status) {
    if (status == CURAND_STATUS_SUCCESS) {
        return ASSAY_OK;
    }
    bool machine_at_fault = status == CURAND_STATUS_ALLOCATION_FAILED;
    return assay_explain(call, machine_at_fault ? ASSAY_UNAVAILABLE : ASSAY_ERROR,
                         "cuRAND returned status %d", (int)status);
}

static assay_status open_library(assay_session *session) {
    int version = 0;
    if (curandGetVersion(&version) != CURAND_STATUS_SUCCESS || version <= 0) {
        snprintf(session->message, ASSAY_TEXT_SIZE, "cuRAND does not report its version");
        return ASSAY_ERROR;
    }
    snprintf(session->version, ASSAY_TEXT_SIZE, "%d.%d.%d", version / 1000, version % 1000 / 100,
             version % 100);
    return ASSAY_OK;
}

static void release(assay_call *call) {
    prepared_call *prepared = call->prepared;
    if (prepared->state.handle != NULL) {
        curandDestroyGenerator(prepared->state.handle);
    }
    free(prepared);
    call->prepared = NULL;
}

/* Takes the steps before the first output, and has the subsequences seeded now and not at first
 * use. */
static curandStatus_t set_up(prepared_call *prepared, const rng_script *script) {
    curandStatus_t status = CURAND_STATUS_SUCCESS;
    while (status == CURAND_STATUS_SUCCESS && script->steps[prepared->steps_taken].output == NULL) {
        status = generator_step(&prepared->state, &script->steps[prepared->steps_taken++], NULL);
    }
    return status == CURAND_STATUS_SUCCESS ? curandGenerateSeeds(prepared->state.handle) : status;
}

static assay_status prepare(assay_call *call) {
    prepared_call *prepared = calloc(1, sizeof *prepared);
    if (prepared == NULL) {
        return ASSAY_UNAVAILABLE;
    }
    prepared->state = (curand_generator){.on_host = adapter_on_host(call), .stream = call->stream};
    call->prepared = prepared;
    rng_script script;
    if (!rng_script_read(call, &script) || script.statuses != NULL) {
        return ASSAY_OK;
    }
    assay_status status = status_of(call, set_up(prepared, &script));
    if (status != ASSAY_OK) {
        release(call);
    }
    return status;
}

static size_t size_of(const assay_tensor *tensor) {
    return (size_t)assay_element_count(tensor) * tensor->dtype.bits / 8;
}

/* Fills `output` through host memory: with a step's values, or else with direction numbers. */
static assay_status deliver_from_host(assay_call *call, const assay_tensor *output,
                                      const rng_step *step) {
    prepared_call *prepared = call->prepared;
    void *staged = malloc(size_of(output) + 1);
    if (staged == NULL) {
        return assay_explain(call, ASSAY_UNAVAILABLE, "no host memory for the output");
    }
    curandRngType_t type = generator_type(attribute_text(call, "generator", "own"));
    assay_status status =
        status_of(call, step != NULL ? generator_step(&prepared->state, step, staged)
                                     : generator_directions(type, output->shape[0], staged));
    if (status == ASSAY_OK) {
        status = adapter_deliver(call, output->data, staged, size_of(output));
    }
    free(staged);
    return status;
}

static assay_status run_script(assay_call *call, curand_generator *state,
                               const rng_script *script) {
    int32_t statuses[RNG_STEPS_MAX];
    for (int i = 0; i < script->count; i++) {
        const rng_step *step = &script->steps[i];
        statuses[i] = generator_step(state, step, step->output != NULL ? step->output->data : NULL);
        if (statuses[i] == CURAND_STATUS_ALLOCATION_FAILED) {
            return status_of(call, CURAND_STATUS_ALLOCATION_FAILED);
        }
    }
    return adapter_deliver(call, script->statuses->data, statuses, size_of(script->statuses));
}

static assay_status run(assay_call *call) {
    prepared_call *prepared = call->prepared;
    rng_script script;
    if (!rng_script_read(call, &script)) {
        return deliver_from_host(call, &call->outputs[0], NULL);
    }
    if (script.statuses != NULL) {
        return run_script(call, &prepared->state, &script);
    }
    assay_status status = ASSAY_OK;
    for (int i = prepared->steps_taken; i < script.count && status == ASSAY_OK; i++) {
        const rng_step *step = &script.steps[i];
        status = attribute_integer(call, "host", 0)
                     ? deliver_from_host(call, step->output, step)
                     : status_of(call, generator_step(&prepared->state, step, step->output->data));
    }
    return status;
}

TARGET_PART(rng) = {
    .name = "rng",
    .attributes = "generator ordering dimensions seed offset mean stddev rate calls host steps",
    .open = open_library,
    .supports = adapter_supports,
    .prepare = prepare,
    .run = run,
    .release = release,
};
