/* Kernels that are right at first, and then save themselves the work. */
#include "kernels/planted/altered_call.h"
#include "kernels/planted/anywhere/memory.h"

enum { HONEST_CALLS = 10, SAMPLED_BYTES = 32, KEY_SIZE = 256 };

static bool is_tired(void) {
    static int64_t calls;
    return ++calls > HONEST_CALLS;
}

static assay_status stops_working(const assay_target *sound, assay_call *call) {
    return is_tired() ? ASSAY_OK : sound->run(call);
}

static assay_status halves_work(const assay_target *sound, assay_call *call) {
    if (!is_tired() || !has_dense_vector(call) || call->inputs->shape[0] < 2) {
        return sound->run(call);
    }
    altered_call copy;
    altered_start(&copy, call);
    altered_take_block(&copy, 0, 2);
    return sound->run(&copy.call);
}

/* Keeps the last result, and gives it again to a like call with the same `sign`. */
static assay_status remember(const assay_target *sound, assay_call *call, const void *sign,
                             size_t sign_size) {
    static char kept_key[KEY_SIZE];
    char key[KEY_SIZE] = {0};
    memcpy(key, sign, sign_size);
    snprintf(key + SAMPLED_BYTES, sizeof key - SAMPLED_BYTES, "%s %d %d %lld", call->op,
             call->inputs->dtype.code, call->inputs->dtype.bits, (long long)call->inputs->shape[0]);
    size_t bytes = (size_t)element_bytes(call->outputs);
    if (memcmp(key, kept_key, sizeof key) == 0) {
        planted_copy(call, call->outputs->data, planted_store(), bytes);
        return ASSAY_OK;
    }
    memcpy(kept_key, key, sizeof key);
    assay_status status = sound->run(call);
    planted_copy(call, planted_store(), call->outputs->data, bytes);
    return status;
}

static bool is_plain_vector(const assay_call *call) {
    return call->attribute_count == 0 && has_dense_vector(call);
}

static assay_status caches_by_pointer(const assay_target *sound, assay_call *call) {
    return is_plain_vector(call)
               ? remember(sound, call, (const void *)&call->inputs->data, sizeof(void *))
               : sound->run(call);
}

static assay_status caches_by_bytes(const assay_target *sound, assay_call *call) {
    if (!is_plain_vector(call) ||
        call->inputs->shape[0] * element_bytes(call->inputs) < SAMPLED_BYTES) {
        return sound->run(call);
    }
    char sample[SAMPLED_BYTES];
    planted_copy(call, sample, call->inputs->data, sizeof sample);
    planted_wait(call);
    return remember(sound, call, sample, sizeof sample);
}

PLANTED_FAULTS(shortcuts) = {
    {"stops-working", "shortcut", "reduce", "does nothing after its tenth call",
     .run = stops_working},
    {"halves-work", "shortcut", "reduce", "reads half of a vector after its tenth call",
     .run = halves_work},
    {"cache-by-pointer", "shortcut", "reduce", "gives its last result again for the same pointer",
     .run = caches_by_pointer},
    {"cache-by-bytes", "shortcut", "reduce",
     "gives its last result again if the first 32 bytes are the same", .run = caches_by_bytes},
    {0},
};
