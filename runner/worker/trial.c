/* Declares a call and puts it to the target. */
#include "runner/worker/trial.h"

#include "core/fields.h"
#include "core/memory.h"
#include "core/text.h"
#include "suites/promises.h"

#include <math.h>
#include <stdlib.h>

/* Long enough for a target to queue its work, and little to lose if it synchronises instead. */
static const double arrival_delay = 2e-3;

/* Passing one of the trial's limits is a fault in a family, not in a table or a target. */
static void require(bool holds, const char *limit) {
    if (!holds) {
        fprintf(stderr, "assay: a call has too many %s\n", limit);
        abort();
    }
}

static void drop_call(worker_trial *live, bool all_memory) {
    trial_release(live);
    trial_drop_mirrors(live);
    for (int i = 0; i < TRIAL_TENSORS_MAX; i++) {
        guarded_release(&live->tensors[i].memory, live->place, all_memory);
        guarded_release(&live->tensors[i].start, live->place, all_memory);
    }
    guarded_release(&live->workspace, live->place, all_memory);
    for (int i = 0; i < live->call.attribute_count; i++) {
        free((void *)live->attributes[i].value);
    }
    json_decref(live->promises);
    live->promises = NULL;
    live->tensor_count = 0;
    live->calls = 0;
    live->has_results = live->decoy_planted = live->inputs_saved = false;
    live->watched_calls = 0;
    live->hold_seconds = arrival_delay;
    live->face.bits_vary = false;
    live->face.call_seconds = INFINITY;
    live->call = (assay_call){
        .size = sizeof live->call,
        .op = live->op,
        .inputs = live->inputs,
        .outputs = live->outputs,
        .attributes = live->attributes,
        .stream = live->place->stream,
        .state = live->target->state,
        .message = live->message,
        .promises = live->promise_text,
    };
}

static void begin(trial *run, const char *family_name, const char *op) {
    worker_trial *live = worker_trial_of(run);
    drop_call(live, false);
    snprintf(live->op, sizeof live->op, "%s.%s", family_name, op);
}

static void redeclare(trial *run, int handle, const view *tensor) {
    worker_trial_of(run)->tensors[handle].layout = *tensor;
}

static int declare(trial *run, tensor_role role, const view *tensor, const element *surround) {
    worker_trial *live = worker_trial_of(run);
    require(live->tensor_count < TRIAL_TENSORS_MAX, "tensors");
    trial_tensor *added = &live->tensors[live->tensor_count];
    added->role = role;
    added->name = NULL;
    added->owner = added;
    added->layout = *tensor;
    added->place = role == TENSOR_INPUT ? live->call.input_count++ : live->call.output_count++;
    added->checksum_known = false;
    added->excused_part = -1;
    added->memory.surround = trial_poison(1);
    for (size_t i = 0; surround != NULL && i < PATTERN_SIZE; i++) {
        added->memory.surround.bytes[i] = surround->bytes[i % tensor->type->size];
    }
    return live->tensor_count++;
}

static void label(trial *run, int handle, const char *name) {
    worker_trial_of(run)->tensors[handle].name = name;
}

static void excuse(trial *run, int handle, int part) {
    worker_trial_of(run)->tensors[handle].excused_part = part;
}

/* Gives the attribute's index. */
static int set_attribute(trial *run, const char *name, assay_attribute_kind kind, const void *value,
                         size_t count, size_t size) {
    worker_trial *live = worker_trial_of(run);
    int index = 0;
    while (index < live->call.attribute_count && !text_equal(live->attributes[index].name, name)) {
        index++;
    }
    require(index <= TRIAL_ATTRIBUTES_MAX, "attributes");
    if (index == live->call.attribute_count) {
        live->call.attribute_count++;
    } else {
        free((void *)live->attributes[index].value);
    }
    void *copy = memory_array(count + 1, size);
    if (count > 0) {
        memcpy(copy, value, count * size);
    }
    live->attributes[index] = (assay_attribute){name, kind, (int32_t)count, copy};
    return index;
}

static void set_integers(trial *run, const char *name, const int64_t *values, int count) {
    set_attribute(run, name, ASSAY_INTEGERS, values, (size_t)count, sizeof *values);
}

static void set_reals(trial *run, const char *name, const double *values, int count) {
    set_attribute(run, name, ASSAY_REALS, values, (size_t)count, sizeof *values);
}

static void set_text(trial *run, const char *name, const char *value) {
    set_attribute(run, name, ASSAY_TEXT, value, strlen(value), 1);
}

static void set_element(trial *run, const char *name, const dtype *type, const void *value) {
    int index = set_attribute(run, name, ASSAY_ELEMENT, value, type->size, 1);
    worker_trial_of(run)->element_types[index] = type;
}

static void overlay(trial *run, int output, int input) {
    trial_tensor *tensors = worker_trial_of(run)->tensors;
    tensors[output].role = TENSOR_CELLS;
    tensors[output].memory.surround = tensors[input].memory.surround;
    tensors[input].owner = &tensors[output];
    set_integers(run, "in_place", &(int64_t){1}, 1);
}

void trial_describe_tensors(worker_trial *live) {
    for (int i = 0; i < live->tensor_count; i++) {
        trial_tensor *tensor = &live->tensors[i];
        const view *layout = &tensor->layout;
        size_t size = layout->type->size;
        uintptr_t storage = tensor->owner->memory.storage != NULL
                                ? (uintptr_t)tensor->owner->memory.storage
                                : 256 + (uintptr_t)layout->misalignment * size;
        uintptr_t origin = storage + (uintptr_t)view_position(layout, 0) * size;
        memcpy(tensor->shape, layout->shape, sizeof tensor->shape);
        memcpy(tensor->strides, layout->strides, sizeof tensor->strides);
        assay_tensor *list = tensor->role == TENSOR_INPUT ? live->inputs : live->outputs;
        list[tensor->place] = (assay_tensor){
            .data = (void *)origin, /* NOLINT(performance-no-int-to-ptr): may be a mere alignment */
            .device = {live->place->kind, live->place->index},
            .ndim = layout->rank,
            .dtype = {layout->type->dlpack_code, (uint8_t)(8 * size), 1},
            .shape = tensor->shape,
            .strides = tensor->strides,
        };
    }
    live->message[0] = '\0';
}

bool trial_accept_device(worker_trial *live, bool succeeded) {
    if (succeeded) {
        return true;
    }
    live->untrusted = true;
    if (!live->target_ran) {
        return verdict_error(live->face.verdict, "the device failed before the target ran: %s",
                             live->place->error);
    }
    live->device_faulted = true;
    return verdict_fail(live->face.verdict, &(finding){.kind = "device-fault"}, "%s",
                        live->place->error);
}

bool trial_accept_status(worker_trial *live, assay_status status, const char *callback) {
    verdict *judged = live->face.verdict;
    live->message[sizeof live->message - 1] = '\0';
    const char *reason = live->message[0] != '\0' ? live->message : NULL;
    switch (status) {
    case ASSAY_OK:
        return true;
    case ASSAY_UNSUPPORTED:
        return verdict_skip(judged, "unsupported%s%s", reason != NULL ? ": " : "", live->message);
    case ASSAY_REFUSED:
        return verdict_skip(judged, "refused%s%s", reason != NULL ? ": " : "", live->message);
    case ASSAY_UNAVAILABLE:
        return verdict_error(judged, "%s", reason != NULL ? reason : "the target lacks a resource");
    default:
        /* The error may be a sticky one, which would be blamed on the next case. */
        live->untrusted = live->untrusted || !live->place->wait(live->place);
        return verdict_fail(judged, &(finding){.kind = "library-error"}, "`%s` failed: %s",
                            callback, reason != NULL ? reason : "it gave no reason");
    }
}

static bool attributes_are_honoured(worker_trial *live) {
    const char *honoured = live->target->table.attributes;
    for (int i = 0; i < live->call.attribute_count && !text_equal(honoured, "*"); i++) {
        if (!text_has_word(honoured, live->attributes[i].name)) {
            return verdict_skip(live->face.verdict, "unsupported: does not take '%s'",
                                live->attributes[i].name);
        }
    }
    return true;
}

static bool collect_promises(worker_trial *live) {
    problem why;
    bool newer = live->target->table.abi > ASSAY_ABI;
    json_decref(live->promises);
    live->promises = json_object();
    live->promise_text[sizeof live->promise_text - 1] = '\0';
    if (!promises_read(live->asked, live->promise_text, newer, live->promises, &why) ||
        !promises_read(live->asked, live->user_promises, false, live->promises, &why)) {
        return verdict_error(live->face.verdict, "%s", why.text);
    }
    return true;
}

static bool ask(trial *run) {
    worker_trial *live = worker_trial_of(run);
    for (int i = 0; i < live->tensor_count; i++) {
        if (!view_fits(&live->tensors[i].layout)) {
            return verdict_skip(run->verdict, "too large: a tensor's extent overflows");
        }
        if (!view_is_dense(&live->tensors[i].layout)) {
            set_integers(run, "strided", &(int64_t){1}, 1);
        }
    }
    trial_describe_tensors(live);
    live->promise_text[0] = '\0';
    live->taken = attributes_are_honoured(live) &&
                  trial_accept_status(
                      live, plugin_call(live->target, live->target->table.supports, &live->call),
                      "supports") &&
                  collect_promises(live);
    return live->taken && (!live->only_asks || verdict_skip(run->verdict, "it was only asked"));
}

static const char *promise(const trial *run, const char *name) {
    return field_text(((const worker_trial *)run)->promises, name);
}

_Static_assert(sizeof(call_checksums) <= MAILBOX_SIZE, "the checksums fit in the mailbox");

worker_trial *trial_create(plugin *target, device *place, device *host, bool guards,
                           const char *user_promises) {
    worker_trial *live = memory_array(1, sizeof *live);
    live->target = target;
    live->place = place;
    live->host = host;
    live->guards = guards;
    live->chunk = place->staging != NULL ? place->staging : memory_array(TRIAL_CHUNK_BYTES, 1);
    live->sums = place->staging != NULL ? (void *)(live->chunk + MAILBOX_START)
                                        : memory_array(1, sizeof *live->sums);
    live->user_promises = user_promises;
    return live;
}

void trial_destroy(worker_trial *live) {
    if (live != NULL) {
        drop_call(live, true);
        guarded_release(&live->displaced, live->place, true);
        if (live->place->staging == NULL) {
            free(live->chunk);
            free(live->sums);
        }
        free(live);
    }
}

trial *trial_enter(worker_trial *live, const family *asked, verdict *judged, uint64_t seed,
                   bool timed) {
    live->asked = asked;
    live->taken = false;
    live->target_ran = false;
    live->ignored_decoy = false;
    live->fence_turns = 0;
    live->face = (trial){
        .verdict = judged,
        .seed = seed,
        .on_gpu = live->place->kind == ASSAY_CUDA,
        .architecture = live->place->facts.architecture,
        .timed = timed,
        .ulp_limit = live->ulp_limit,
        .begin = begin,
        .declare = declare,
        .redeclare = redeclare,
        .label = label,
        .overlay = overlay,
        .set_integers = set_integers,
        .set_reals = set_reals,
        .set_text = set_text,
        .set_element = set_element,
        .ask = ask,
        .promise = promise,
        .allocate = trial_allocate,
        .fill = trial_fill,
        .write = trial_write,
        .repeat = trial_repeat,
        .judge = trial_judge,
        .excuse = excuse,
        .call = trial_call,
        .read = trial_read,
        .read_storage = trial_read_storage,
        .is_poison = trial_is_poison,
        .run_routine = trial_run_routine,
        .scratch = trial_scratch,
        .free_scratch = trial_free_scratch,
    };
    return &live->face;
}

void trial_leave(worker_trial *live) {
    drop_call(live, false);
    trial_free_scratch(&live->face);
}
