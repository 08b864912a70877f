/* Declares a call and puts it to the target. */
#include "runner/worker/stage.h"

#include "core/fields.h"
#include "core/memory.h"
#include "core/text.h"
#include "suites/promises.h"

#include <stdlib.h>

/* Passing one of the trial's limits is a fault in a family, not in a table or a target. */
static void require(bool holds, const char *limit) {
    if (!holds) {
        fprintf(stderr, "assay: a call has too many %s\n", limit);
        abort();
    }
}

static void drop_call(stage *staged, bool all_memory) {
    stage_release(staged);
    for (int i = 0; i < TRIAL_TENSORS_MAX; i++) {
        guarded_release(&staged->tensors[i].memory, staged->place, all_memory);
        guarded_release(&staged->tensors[i].snapshot, staged->place, true);
    }
    guarded_release(&staged->workspace, staged->place, all_memory);
    for (int i = 0; i < staged->call.attribute_count; i++) {
        free((void *)staged->attributes[i].value);
    }
    json_decref(staged->promises);
    staged->promises = NULL;
    staged->tensor_count = 0;
    staged->calls = 0;
    staged->call = (assay_call){
        .size = sizeof staged->call,
        .op = staged->op,
        .inputs = staged->inputs,
        .outputs = staged->outputs,
        .attributes = staged->attributes,
        .stream = staged->place->stream,
        .state = staged->target->state,
        .message = staged->message,
        .promises = staged->promise_text,
    };
}

static void begin(trial *run, const char *family_name, const char *op) {
    stage *staged = stage_of(run);
    drop_call(staged, false);
    snprintf(staged->op, sizeof staged->op, "%s.%s", family_name, op);
}

static void redeclare(trial *run, int handle, const view *tensor) {
    stage_of(run)->tensors[handle].layout = *tensor;
}

static int declare(trial *run, tensor_role role, const view *tensor, const element *surround) {
    stage *staged = stage_of(run);
    require(staged->tensor_count < TRIAL_TENSORS_MAX, "tensors");
    staged_tensor *added = &staged->tensors[staged->tensor_count];
    added->role = role;
    added->layout = *tensor;
    added->place = role == TENSOR_INPUT ? staged->call.input_count++ : staged->call.output_count++;
    added->checksum_known = false;
    added->memory.surround = stage_poison(1);
    for (size_t i = 0; surround != NULL && i < PATTERN_SIZE; i++) {
        added->memory.surround.bytes[i] = surround->bytes[i % tensor->type->size];
    }
    return staged->tensor_count++;
}

static void set_attribute(trial *run, const char *name, assay_attribute_kind kind,
                          const void *value, size_t count, size_t size) {
    stage *staged = stage_of(run);
    int index = 0;
    while (index < staged->call.attribute_count &&
           !text_equal(staged->attributes[index].name, name)) {
        index++;
    }
    require(index <= TRIAL_ATTRIBUTES_MAX, "attributes");
    if (index == staged->call.attribute_count) {
        staged->call.attribute_count++;
    } else {
        free((void *)staged->attributes[index].value);
    }
    void *copy = memory_array(count + 1, size);
    if (count > 0) {
        memcpy(copy, value, count * size);
    }
    staged->attributes[index] = (assay_attribute){name, kind, (int32_t)count, copy};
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
    set_attribute(run, name, ASSAY_ELEMENT, value, type->size, 1);
}

void stage_describe_tensors(stage *staged) {
    for (int i = 0; i < staged->tensor_count; i++) {
        staged_tensor *tensor = &staged->tensors[i];
        const view *layout = &tensor->layout;
        size_t size = layout->type->size;
        uintptr_t storage = tensor->memory.storage != NULL
                                ? (uintptr_t)tensor->memory.storage
                                : 256 + (uintptr_t)layout->misalignment * size;
        uintptr_t origin = storage + (uintptr_t)view_position(layout, 0) * size;
        memcpy(tensor->shape, layout->shape, sizeof tensor->shape);
        memcpy(tensor->strides, layout->strides, sizeof tensor->strides);
        assay_tensor *list = tensor->role == TENSOR_INPUT ? staged->inputs : staged->outputs;
        list[tensor->place] = (assay_tensor){
            .data = (void *)origin, /* NOLINT(performance-no-int-to-ptr): may be a mere alignment */
            .device = {staged->place->kind, staged->place->index},
            .ndim = layout->rank,
            .dtype = {layout->type->dlpack_code, (uint8_t)(8 * size), 1},
            .shape = tensor->shape,
            .strides = tensor->strides,
        };
    }
    staged->message[0] = '\0';
}

bool stage_accept_device(stage *staged, bool succeeded) {
    if (succeeded) {
        return true;
    }
    staged->untrusted = true;
    if (!staged->target_ran) {
        return verdict_error(staged->face.verdict, "the device failed before the target ran: %s",
                             staged->place->error);
    }
    staged->device_faulted = true;
    return verdict_fail(staged->face.verdict, &(finding){.kind = "device-fault"}, "%s",
                        staged->place->error);
}

bool stage_accept_status(stage *staged, assay_status status, const char *callback) {
    verdict *judged = staged->face.verdict;
    staged->message[sizeof staged->message - 1] = '\0';
    const char *reason = staged->message[0] != '\0' ? staged->message : NULL;
    switch (status) {
    case ASSAY_OK:
        return true;
    case ASSAY_UNSUPPORTED:
        return verdict_skip(judged, "unsupported%s%s", reason != NULL ? ": " : "", staged->message);
    case ASSAY_REFUSED:
        return verdict_skip(judged, "refused%s%s", reason != NULL ? ": " : "", staged->message);
    case ASSAY_UNAVAILABLE:
        return verdict_error(judged, "%s", reason != NULL ? reason : "the target lacks a resource");
    default:
        /* The error may be a sticky one, which would be blamed on the next case. */
        staged->untrusted = staged->untrusted || !staged->place->wait(staged->place);
        return verdict_fail(judged, &(finding){.kind = "library-error"}, "`%s` failed: %s",
                            callback, reason != NULL ? reason : "it gave no reason");
    }
}

static bool attributes_are_honoured(stage *staged) {
    const char *honoured = staged->target->table.attributes;
    for (int i = 0; i < staged->call.attribute_count && !text_equal(honoured, "*"); i++) {
        if (!text_has_word(honoured, staged->attributes[i].name)) {
            return verdict_skip(staged->face.verdict, "unsupported: does not take '%s'",
                                staged->attributes[i].name);
        }
    }
    return true;
}

static bool collect_promises(stage *staged) {
    problem why;
    bool newer = staged->target->table.abi > ASSAY_ABI;
    json_decref(staged->promises);
    staged->promises = json_object();
    staged->promise_text[sizeof staged->promise_text - 1] = '\0';
    if (!promises_read(staged->asked, staged->promise_text, newer, staged->promises, &why) ||
        !promises_read(staged->asked, staged->user_promises, false, staged->promises, &why)) {
        return verdict_error(staged->face.verdict, "%s", why.text);
    }
    return true;
}

static bool ask(trial *run) {
    stage *staged = stage_of(run);
    for (int i = 0; i < staged->tensor_count; i++) {
        if (!view_fits(&staged->tensors[i].layout)) {
            return verdict_skip(run->verdict, "too large: a tensor's extent overflows");
        }
        if (!view_is_dense(&staged->tensors[i].layout)) {
            set_integers(run, "strided", &(int64_t){1}, 1);
        }
    }
    stage_describe_tensors(staged);
    staged->promise_text[0] = '\0';
    return attributes_are_honoured(staged) &&
           stage_accept_status(
               staged, plugin_call(staged->target, staged->target->table.supports, &staged->call),
               "supports") &&
           collect_promises(staged);
}

static const char *promise(const trial *run, const char *name) {
    return field_text(((const stage *)run)->promises, name);
}

stage *stage_create(plugin *target, device *place, device *host, bool guards,
                    const char *user_promises) {
    stage *staged = memory_array(1, sizeof *staged);
    staged->target = target;
    staged->place = place;
    staged->host = host;
    staged->guards = guards;
    staged->user_promises = user_promises;
    return staged;
}

void stage_destroy(stage *staged) {
    if (staged != NULL) {
        drop_call(staged, true);
        free(staged);
    }
}

trial *stage_enter(stage *staged, const family *asked, verdict *judged, uint64_t seed, bool timed) {
    staged->asked = asked;
    staged->target_ran = false;
    staged->face = (trial){
        .verdict = judged,
        .seed = seed,
        .on_gpu = staged->place->kind == ASSAY_CUDA,
        .timed = timed,
        .begin = begin,
        .declare = declare,
        .redeclare = redeclare,
        .set_integers = set_integers,
        .set_reals = set_reals,
        .set_text = set_text,
        .set_element = set_element,
        .ask = ask,
        .promise = promise,
        .allocate = stage_allocate,
        .fill = stage_fill,
        .write = stage_write,
        .call = stage_call,
        .read = stage_read,
        .read_storage = stage_read_storage,
        .is_poison = stage_is_poison,
        .screen_fill = stage_screen_fill,
        .screen_measure = stage_screen_measure,
        .scratch = stage_scratch,
    };
    return &staged->face;
}

void stage_leave(stage *staged) {
    drop_call(staged, false);
    for (size_t i = 0; i < staged->scratch_count; i++) {
        staged->host->release(staged->host, staged->scratch[i]);
    }
    free(staged->scratch);
    staged->scratch = NULL;
    staged->scratch_count = 0;
    staged->scratch_bytes = 0;
}
