/* One call to the target, with all the traps that are set around it. */
#include "core/clock.h"
#include "core/text.h"
#include "runner/worker/trial.h"
#include "suites/spelling.h"

#include <math.h>
#include <stdlib.h>

/* Long enough for a target to queue its work, and little to lose if it synchronises instead. */
static const double arrival_delay = 2e-3;

pattern trial_poison(int call_number) {
    /* 0xFFFB, repeated, is a NaN in every float format; 0x5A5A is large in every one. */
    pattern poison;
    for (size_t i = 0; i < PATTERN_SIZE; i++) {
        poison.bytes[i] = call_number % 2 == 0 ? 0x5A : i % 2 == 0 ? 0xFB : 0xFF;
    }
    return poison;
}

pattern trial_current_poison(const worker_trial *live) {
    return trial_poison(live->face.finite_poison ? 0 : live->calls);
}

bool trial_is_poison(const trial *run, const dtype *type, const void *value) {
    pattern poison = trial_current_poison((const worker_trial *)run);
    return memcmp(value, poison.bytes, type->size) == 0 ||
           memcmp(value, poison.bytes + (type->size == 1), type->size) == 0;
}

void trial_release(worker_trial *live) {
    if (live->needs_release) {
        plugin_release(live->target, &live->call);
    }
    live->needs_release = false;
    live->call.prepared = NULL;
}

bool trial_prepare(worker_trial *live) {
    const assay_target *table = &live->target->table;
    trial_release(live);
    trial_describe_tensors(live);
    live->target_ran = true;
    live->needs_release = trial_accept_status(
        live, plugin_call(live->target, table->prepare, &live->call), "prepare");
    return live->needs_release;
}

static bool set_trap(worker_trial *live, trial_tensor *tensor) {
    device *place = live->place;
    const guarded *memory = &tensor->memory;
    pattern poison = trial_current_poison(live);
    if (tensor->role == TENSOR_OUTPUT) {
        return place->paint(place, memory->storage, memory->size, &poison);
    }
    if (tensor->role == TENSOR_CELLS) {
        return place->copy(place, memory->storage, tensor->start.storage, memory->size);
    }
    bool known = tensor->checksum_known || live->face.brief;
    tensor->checksum_known = tensor->checksum_known || !known;
    return known || place->checksum(place, memory->storage, memory->size, &tensor->checksum);
}

static bool set_traps(worker_trial *live) {
    device *place = live->place;
    pattern dirt = trial_current_poison(live);
    bool set = place->paint(place, live->workspace.storage, live->workspace.size, &dirt);
    for (int i = 0; set && i < live->tensor_count; i++) {
        set = set_trap(live, &live->tensors[i]);
    }
    return trial_accept_device(live, set && place->wait(place));
}

static bool invert_inputs(worker_trial *live) {
    device *place = live->place;
    for (int i = 0; i < live->tensor_count; i++) {
        const guarded *memory = &live->tensors[i].memory;
        if (live->tensors[i].role == TENSOR_INPUT &&
            !place->invert(place, memory->storage, memory->size)) {
            return false;
        }
    }
    return true;
}

/* Spoils the inputs, stalls the stream, and queues their repair behind the stall. Work that is
 * ordered on the stream sees the true inputs; work on any other stream does not. */
static bool delay_inputs(worker_trial *live) {
    device *place = live->place;
    if (place->invert == NULL || live->face.brief || trial_promised(&live->face, "stream", "own")) {
        return true;
    }
    double delay = trial_promised(&live->face, "synchronises", "yes") ? 0 : arrival_delay;
    return invert_inputs(live) && place->wait(place) && place->hold(place, delay) &&
           invert_inputs(live);
}

static bool check_guards(worker_trial *live, const guarded *memory, const char *role, int index) {
    ptrdiff_t breach = 0;
    if (!trial_accept_device(live, guarded_inspect(memory, live->place, &breach))) {
        return false;
    }
    if (breach == PTRDIFF_MAX) {
        return true;
    }
    live->untrusted = true;
    return verdict_fail(live->face.verdict, &(finding){.kind = "out-of-bounds-write"},
                        "it wrote at byte %td of %s %d, which has %zu bytes", breach, role, index,
                        memory->size);
}

static bool check_unchanged(worker_trial *live, const trial_tensor *input) {
    uint64_t now = 0;
    device *place = live->place;
    return trial_accept_device(
               live, place->checksum(place, input->memory.storage, input->memory.size, &now)) &&
           (now == input->checksum ||
            verdict_fail(live->face.verdict, &(finding){.kind = "input-modified"},
                         "it changed input %d", input->place));
}

static bool refuse_shape(worker_trial *live, const view *wanted, const assay_tensor *given) {
    bool printable = given->ndim >= 0 && given->ndim <= 4 * VIEW_RANK_MAX && given->shape != NULL;
    char *got = spelling_of_shape(printable ? given->ndim : 0, given->shape);
    char *want = spelling_of_shape(wanted->rank, wanted->shape);
    verdict_fail(live->face.verdict,
                 &(finding){.kind = "wrong-shape",
                            .got = given->ndim == 0 ? "a scalar" : got,
                            .want = wanted->rank == 0 ? "a scalar" : want},
                 "an output has the wrong shape");
    free(got);
    free(want);
    return false;
}

static bool check_form(worker_trial *live, const view *wanted, const assay_tensor *given) {
    const char *got = "an unknown dtype";
    for (size_t i = 0; i < DTYPE_COUNT; i++) {
        if (assay_dtype_is(given, dtypes[i].dlpack_code, (int)(8 * dtypes[i].size)) &&
            given->dtype.lanes == 1) {
            got = dtypes[i].name;
        }
    }
    if (got != wanted->type->name) {
        return verdict_fail(
            live->face.verdict,
            &(finding){.kind = "wrong-dtype", .got = got, .want = wanted->type->name},
            "an output has the wrong dtype");
    }
    bool same = given->ndim == wanted->rank && (given->ndim == 0 || given->shape != NULL);
    for (int axis = 0; same && axis < wanted->rank; axis++) {
        same = given->shape[axis] == wanted->shape[axis];
    }
    return same || refuse_shape(live, wanted, given);
}

/* Finds where an output is, now that the target may have swapped it for one of its own. */
static bool locate_output(worker_trial *live, trial_tensor *output) {
    const assay_tensor *given = &live->outputs[output->place];
    const view *wanted = &output->layout;
    if (!check_form(live, wanted, given)) {
        return false;
    }
    view found = view_dense(wanted->type, wanted->rank, wanted->shape);
    for (int axis = 0; given->strides != NULL && axis < found.rank; axis++) {
        found.strides[axis] = given->strides[axis];
    }
    bool empty = view_count(wanted) == 0;
    bool misplaced = given->device.device_type != live->place->kind || given->data == NULL;
    if (!view_fits(&found) || (!empty && misplaced)) {
        return verdict_fail(live->face.verdict, &(finding){.kind = "bad-output"},
                            "output %d is not a tensor in the target's memory", output->place);
    }
    output->result_layout = found;
    output->result_storage = output->memory.storage;
    if (!empty) {
        output->result_storage = (const char *)given->data + given->byte_offset -
                                 (size_t)view_position(&found, 0) * found.type->size;
    }
    if (output->result_storage != output->memory.storage) {
        verdict_note(live->face.verdict, "guards",
                     "did not apply to an output that the target allocated");
    }
    return true;
}

static bool check_traps(worker_trial *live) {
    bool held = check_guards(live, &live->workspace, "workspace", 0);
    for (int i = 0; held && i < live->tensor_count; i++) {
        trial_tensor *tensor = &live->tensors[i];
        bool is_input = tensor->role == TENSOR_INPUT;
        held = check_guards(live, &tensor->memory, is_input ? "input" : "output", tensor->place) &&
               (is_input ? live->face.brief || check_unchanged(live, tensor)
                         : locate_output(live, tensor));
    }
    return held;
}

bool trial_call(trial *run) {
    worker_trial *live = worker_trial_of(run);
    device *place = live->place;
    double began = clock_seconds();
    live->calls++;
    trial_drop_mirrors(live);
    if (!set_traps(live) || !trial_prepare(live) ||
        !trial_accept_device(live, place->wait(place) && delay_inputs(live))) {
        return false;
    }
    assay_status status = plugin_call(live->target, live->target->table.run, &live->call);
    place->let_go(place);
    if (place->kind == ASSAY_HOST) {
        plugin_reclaim_threads();
    }
    bool held = trial_accept_device(live, place->wait(place)) &&
                trial_accept_status(live, status, "run") && check_traps(live);
    run->call_seconds = fmin(run->call_seconds, clock_seconds() - began);
    return held;
}
