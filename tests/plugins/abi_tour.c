/* The corners of the ABI in one plugin: an RNG script that returns statuses, an atomic on in/out
 * cells, and an output that the plugin allocates, in column-major order. */
#include <assay/target.h>

#include <pthread.h>
#include <stdlib.h>

enum { TYPE_ERROR = 103, THREADS_MAX = 1024 };

/* A pseudo generator has no dimensions. */
static assay_status run_script(assay_call *call) {
    int32_t *statuses = call->outputs[call->output_count - 1].data;
    const assay_tensor *output = call->outputs;
    uint64_t seed = 0;
    uint64_t position = 0;
    for (const char *step = assay_attribute_find(call, "steps")->value; *step != '\0';) {
        *statuses++ = strncmp(step, "dimensions=", 11) == 0 ? TYPE_ERROR : 0;
        if (strncmp(step, "seed=", 5) == 0) {
            seed = strtoull(step + 5, NULL, 10);
        } else if (strncmp(step, "raw", 3) == 0) {
            for (int64_t i = 0; i < output->shape[0]; i++) {
                ((uint32_t *)output->data)[i] =
                    (uint32_t)((seed + ++position) * 0x9e3779b97f4a7c15U >> 32);
            }
            output++;
        }
        step += strcspn(step, " ");
        step += strspn(step, " ");
    }
    return ASSAY_OK;
}

typedef struct adder {
    const assay_call *call;
    int64_t thread;
    pthread_t handle;
} adder;

static void *add_in_thread(void *argument) {
    const adder *self = argument;
    const assay_tensor *operands = self->call->inputs;
    int64_t parts = 2 * operands->shape[2];
    int64_t each = operands->shape[1] * parts;
    for (int64_t i = self->thread * each; i < (self->thread + 1) * each; i++) {
        double *cell = (double *)self->call->outputs[0].data + i % parts;
        double *found = (double *)self->call->outputs[1].data + i;
        double sum = 0;
        __atomic_load(cell, found, __ATOMIC_RELAXED);
        do {
            sum = *found + ((const double *)operands->data)[i];
        } while (
            !__atomic_compare_exchange(cell, found, &sum, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    }
    return NULL;
}

static assay_status run_atomic(assay_call *call) {
    adder adders[THREADS_MAX];
    int64_t started = 0;
    for (; started < call->inputs->shape[0]; started++) {
        adders[started] = (adder){.call = call, .thread = started};
        if (pthread_create(&adders[started].handle, NULL, add_in_thread, &adders[started]) != 0) {
            break;
        }
    }
    for (int64_t i = 0; i < started; i++) {
        pthread_join(adders[i].handle, NULL);
    }
    return started == call->inputs->shape[0] ? ASSAY_OK : ASSAY_UNAVAILABLE;
}

typedef struct own_output {
    int64_t strides[2];
    uint32_t sums[];
} own_output;

/* Sums the last of three axes. */
static assay_status run_sum(assay_call *call) {
    const int64_t *shape = call->inputs->shape;
    own_output *own = calloc(1, sizeof *own + (size_t)(shape[0] * shape[1]) * sizeof(uint32_t));
    if (own == NULL) {
        return ASSAY_UNAVAILABLE;
    }
    for (int64_t i = 0; i < assay_element_count(call->inputs); i++) {
        int64_t row = i / shape[2];
        own->sums[row % shape[1] * shape[0] + row / shape[1]] +=
            ((const uint32_t *)call->inputs->data)[i];
    }
    own->strides[0] = 1;
    own->strides[1] = shape[0];
    call->prepared = own;
    call->outputs[0].data = own;
    call->outputs[0].byte_offset = offsetof(own_output, sums);
    call->outputs[0].strides = own->strides;
    return ASSAY_OK;
}

static assay_status supports(assay_call *call) {
    const assay_attribute *axes = assay_attribute_find(call, "axes");
    if (assay_op_is(call, "reduce.sum")) {
        return assay_dtype_is(call->inputs, ASSAY_UINT, 32) && call->inputs->ndim == 3 &&
                       axes != NULL && *(const int64_t *)axes->value == 2
                   ? ASSAY_OK
                   : ASSAY_UNSUPPORTED;
    }
    if (assay_op_is(call, "atomics.add")) {
        return assay_dtype_is(call->inputs, ASSAY_COMPLEX, 128) &&
                       call->inputs->shape[0] <= THREADS_MAX
                   ? ASSAY_OK
                   : ASSAY_UNSUPPORTED;
    }
    return assay_op_is(call, "rng.script") ? ASSAY_OK : ASSAY_UNSUPPORTED;
}

static assay_status run(assay_call *call) {
    if (assay_op_is(call, "rng.script")) {
        return run_script(call);
    }
    return assay_op_is(call, "atomics.add") ? run_atomic(call) : run_sum(call);
}

static void release(assay_call *call) {
    free(call->prepared);
}

const assay_target *assay_target_entry(void) {
    static const assay_target table = {
        .size = sizeof table,
        .abi = ASSAY_ABI,
        .name = "tour",
        .memory = ASSAY_HOST,
        .attributes = "steps axes",
        .supports = supports,
        .run = run,
        .release = release,
    };
    return &table;
}
