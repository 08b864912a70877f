/* One call to the target, with all the traps that are set around it. */
#include "core/text.h"
#include "runner/worker/stage.h"
#include "suites/spelling.h"

#include <stdlib.h>

/* Long enough for a target to queue its work, and little to lose if it synchronises instead. */
static const double arrival_delay = 2e-3;

pattern stage_poison(int call_number) {
    /* 0xFFFB, repeated, is a NaN in every float format; 0x5A5A is large in every one. */
    pattern poison;
    for (size_t i = 0; i < PATTERN_SIZE; i++) {
        poison.bytes[i] = call_number % 2 == 0 ? 0x5A : i % 2 == 0 ? 0xFB : 0xFF;
    }
    return poison;
}

static pattern current_poison(const stage *staged) {
    return stage_poison(staged->face.finite_poison ? 0 : staged->calls);
}

bool stage_is_poison(const trial *run, const dtype *type, const void *value) {
    pattern poison = current_poison((const stage *)run);
    return memcmp(value, poison.bytes, type->size) == 0 ||
           memcmp(value, poison.bytes + (type->size == 1), type->size) == 0;
}

void stage_release(stage *staged) {
    if (staged->needs_release) {
        plugin_release(staged->target, &staged->call);
    }
    staged->needs_release = false;
    staged->call.prepared = NULL;
}

bool stage_prepare(stage *staged) {
    const assay_target *table = &staged->target->table;
    stage_release(staged);
    stage_describe_tensors(staged);
    staged->target_ran = true;
    staged->needs_release = stage_accept_status(
        staged, plugin_call(staged->target, table->prepare, &staged->call), "prepare");
    return staged->needs_release;
}

static bool set_trap(stage *staged, staged_tensor *tensor) {
    device *place = staged->place;
    const guarded *memory = &tensor->memory;
    pattern poison = current_poison(staged);
    if (tensor->role == TENSOR_OUTPUT) {
        return place->paint(place, memory->storage, memory->size, &poison);
    }
    if (tensor->role == TENSOR_CELLS) {
        return !staged->face.timed ||
               place->copy(place, tensor->snapshot.storage, memory->storage, memory->size);
    }
    bool known = tensor->checksum_known;
    tensor->checksum_known = true;
    return known || place->checksum(place, memory->storage, memory->size, &tensor->checksum);
}

static bool set_traps(stage *staged) {
    device *place = staged->place;
    pattern dirt = current_poison(staged);
    bool set = place->paint(place, staged->workspace.storage, staged->workspace.size, &dirt);
    for (int i = 0; set && i < staged->tensor_count; i++) {
        set = set_trap(staged, &staged->tensors[i]);
    }
    return stage_accept_device(staged, set && place->wait(place));
}

static bool invert_inputs(stage *staged) {
    device *place = staged->place;
    for (int i = 0; i < staged->tensor_count; i++) {
        const guarded *memory = &staged->tensors[i].memory;
        if (staged->tensors[i].role == TENSOR_INPUT &&
            !place->invert(place, memory->storage, memory->size)) {
            return false;
        }
    }
    return true;
}

/* Spoils the inputs, stalls the stream, and queues their repair behind the stall. Work that is
 * ordered on the stream sees the true inputs; work on any other stream does not. */
static bool delay_inputs(stage *staged) {
    device *place = staged->place;
    if (place->invert == NULL || trial_promised(&staged->face, "stream", "own")) {
        return true;
    }
    double delay = trial_promised(&staged->face, "synchronises", "yes") ? 0 : arrival_delay;
    return invert_inputs(staged) && place->wait(place) && place->hold(place, delay) &&
           invert_inputs(staged);
}

static bool check_guards(stage *staged, const guarded *memory, const char *role, int index) {
    ptrdiff_t breach = 0;
    if (!stage_accept_device(staged, guarded_inspect(memory, staged->place, &breach))) {
        return false;
    }
    if (breach == PTRDIFF_MAX) {
        return true;
    }
    staged->untrusted = true;
    return verdict_fail(staged->face.verdict, &(finding){.kind = "out-of-bounds-write"},
                        "it wrote at byte %td of %s %d, which has %zu bytes", breach, role, index,
                        memory->size);
}

static bool check_unchanged(stage *staged, const staged_tensor *input) {
    uint64_t now = 0;
    device *place = staged->place;
    return stage_accept_device(
               staged, place->checksum(place, input->memory.storage, input->memory.size, &now)) &&
           (now == input->checksum ||
            verdict_fail(staged->face.verdict, &(finding){.kind = "input-modified"},
                         "it changed input %d", input->place));
}

static bool refuse_shape(stage *staged, const view *wanted, const assay_tensor *given) {
    bool printable = given->ndim >= 0 && given->ndim <= 4 * VIEW_RANK_MAX && given->shape != NULL;
    char *got = spelling_of_shape(printable ? given->ndim : 0, given->shape);
    char *want = spelling_of_shape(wanted->rank, wanted->shape);
    verdict_fail(staged->face.verdict,
                 &(finding){.kind = "wrong-shape",
                            .got = given->ndim == 0 ? "a scalar" : got,
                            .want = wanted->rank == 0 ? "a scalar" : want},
                 "an output has the wrong shape");
    free(got);
    free(want);
    return false;
}

static bool check_form(stage *staged, const view *wanted, const assay_tensor *given) {
    const char *got = "an unknown dtype";
    for (size_t i = 0; i < DTYPE_COUNT; i++) {
        if (assay_dtype_is(given, dtypes[i].dlpack_code, (int)(8 * dtypes[i].size)) &&
            given->dtype.lanes == 1) {
            got = dtypes[i].name;
        }
    }
    if (got != wanted->type->name) {
        return verdict_fail(
            staged->face.verdict,
            &(finding){.kind = "wrong-dtype", .got = got, .want = wanted->type->name},
            "an output has the wrong dtype");
    }
    bool same = given->ndim == wanted->rank && (given->ndim == 0 || given->shape != NULL);
    for (int axis = 0; same && axis < wanted->rank; axis++) {
        same = given->shape[axis] == wanted->shape[axis];
    }
    return same || refuse_shape(staged, wanted, given);
}

/* Finds where an output is, now that the target may have swapped it for one of its own. */
static bool locate_output(stage *staged, staged_tensor *output) {
    const assay_tensor *given = &staged->outputs[output->place];
    const view *wanted = &output->layout;
    if (!check_form(staged, wanted, given)) {
        return false;
    }
    view found = view_dense(wanted->type, wanted->rank, wanted->shape);
    for (int axis = 0; given->strides != NULL && axis < found.rank; axis++) {
        found.strides[axis] = given->strides[axis];
    }
    bool empty = view_count(wanted) == 0;
    bool misplaced = given->device.device_type != staged->place->kind || given->data == NULL;
    if (!view_fits(&found) || (!empty && misplaced)) {
        return verdict_fail(staged->face.verdict, &(finding){.kind = "bad-output"},
                            "output %d is not a tensor in the target's memory", output->place);
    }
    output->result_layout = found;
    output->result_storage = output->memory.storage;
    if (!empty) {
        output->result_storage = (const char *)given->data + given->byte_offset -
                                 (size_t)view_position(&found, 0) * found.type->size;
    }
    if (output->result_storage != output->memory.storage) {
        verdict_note(staged->face.verdict, "guards",
                     "did not apply to an output that the target allocated");
    }
    return true;
}

static bool check_traps(stage *staged) {
    bool held = check_guards(staged, &staged->workspace, "workspace", 0);
    for (int i = 0; held && i < staged->tensor_count; i++) {
        staged_tensor *tensor = &staged->tensors[i];
        bool is_input = tensor->role == TENSOR_INPUT;
        held =
            check_guards(staged, &tensor->memory, is_input ? "input" : "output", tensor->place) &&
            (is_input ? check_unchanged(staged, tensor) : locate_output(staged, tensor));
    }
    return held;
}

bool stage_call(trial *run) {
    stage *staged = stage_of(run);
    device *place = staged->place;
    staged->calls++;
    if (!set_traps(staged) || !stage_prepare(staged) ||
        !stage_accept_device(staged, place->wait(place) && delay_inputs(staged))) {
        return false;
    }
    assay_status status = plugin_call(staged->target, staged->target->table.run, &staged->call);
    place->let_go(place);
    if (place->kind == ASSAY_HOST) {
        plugin_reclaim_threads();
    }
    return stage_accept_device(staged, place->wait(place)) &&
           stage_accept_status(staged, status, "run") && check_traps(staged);
}
