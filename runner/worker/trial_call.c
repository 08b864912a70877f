/* One call to the target, with all the traps that are set around it. */
#include "core/clock.h"
#include "runner/worker/dump.h"
#include "runner/worker/outputs.h"

#include <math.h>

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

static bool check_bands(worker_trial *live, const guarded *memory, const char *bands,
                        const char *role, int index) {
    ptrdiff_t breach = guarded_breach(memory, bands);
    if (breach == PTRDIFF_MAX) {
        return true;
    }
    live->untrusted = true;
    return verdict_fail(live->face.verdict, &(finding){.kind = "out-of-bounds-write"},
                        "it wrote at byte %td of %s %d, which has %zu bytes", breach, role, index,
                        memory->size);
}

static bool must_not_change(const worker_trial *live, const trial_tensor *tensor) {
    return tensor->role == TENSOR_INPUT && tensor->owner == tensor && !live->face.brief;
}

/* What is looked at after a call, besides the guard bands. */
enum { BANDS_ALONE = 0, OUTPUTS = 1, INPUTS = 2 };

static bool is_compared(const worker_trial *live, const trial_tensor *tensor, unsigned what) {
    return (what & INPUTS) != 0 && must_not_change(live, tensor) && tensor->checksum_known;
}

typedef char band_pair[2 * GUARD_BYTES];

/* All comes in one trip, since waiting for a GPU costs more than a small case does. */
static bool fetch_evidence(worker_trial *live, unsigned what, band_pair *bands) {
    device *place = live->place;
    bool sent = guarded_fetch(&live->workspace, place, bands[0]);
    for (int i = 0; sent && i < live->tensor_count; i++) {
        const guarded *memory = &live->tensors[i].memory;
        sent = guarded_fetch(memory, place, bands[i + 1]) &&
               (!is_compared(live, &live->tensors[i], what) ||
                device_checksum(place, memory->storage, memory->size, &live->sums->after[i]));
    }
    return trial_accept_device(
        live, sent && ((what & OUTPUTS) == 0 || outputs_checksum(live, &live->sums->when_idle)) &&
                  place->wait(place));
}

static bool check_joined(worker_trial *live) {
    return !live->raced || live->sums->on_stream == live->sums->when_idle ||
           verdict_fail(live->face.verdict, &(finding){.kind = KIND_UNJOINED_WORK},
                        "its outputs still changed after the work on the given stream had ended; "
                        "make that stream wait for any other that the call uses");
}

/* The device must be idle. */
static bool inspect(worker_trial *live, unsigned what) {
    band_pair *bands = (void *)live->chunk;
    if (live->face.brief) {
        /* No later call will be compared with this one. */
        live->fingerprint = 0;
        what = BANDS_ALONE;
    }
    bool held = fetch_evidence(live, what, bands) &&
                check_bands(live, &live->workspace, bands[0], "workspace", 0);
    for (int i = 0; held && i < live->tensor_count; i++) {
        const trial_tensor *tensor = &live->tensors[i];
        held = check_bands(live, &tensor->memory, bands[i + 1],
                           tensor->role == TENSOR_INPUT ? "input" : "output", tensor->place);
    }
    if (held && (what & OUTPUTS) != 0) {
        live->fingerprint = live->sums->when_idle;
        held = check_joined(live);
    }
    for (int i = 0; held && i < live->tensor_count; i++) {
        held = !is_compared(live, &live->tensors[i], what) ||
               live->sums->after[i] == live->sums->before[i] ||
               verdict_fail(live->face.verdict, &(finding){.kind = "input-modified"},
                            "it changed input %d", live->tensors[i].place);
    }
    return held;
}

bool trial_inspect(worker_trial *live) {
    return inspect(live, OUTPUTS);
}

/* A target that declines may do so only before it has done harm. */
bool trial_accept_call(worker_trial *live, assay_status status, const char *callback) {
    bool declined =
        status == ASSAY_UNSUPPORTED || status == ASSAY_REFUSED || status == ASSAY_UNAVAILABLE;
    if (declined &&
        !(trial_accept_device(live, live->place->wait(live->place)) && inspect(live, INPUTS))) {
        return false;
    }
    if (status != ASSAY_OK && live->excused != NULL) {
        if (trial_accept_device(live, live->place->wait(live->place))) {
            *live->excused = status;
        }
        return false;
    }
    return trial_accept_status(live, status, callback);
}

/* `prepare` may use any stream, so the device is idle on both sides of it. */
static bool wait_if_it_prepares(worker_trial *live) {
    return live->target->table.prepare == NULL || live->place->wait(live->place);
}

static assay_status prepare(worker_trial *live) {
    trial_release(live);
    trial_describe_tensors(live);
    live->target_ran = live->target_ran || live->target->table.prepare != NULL;
    assay_status status = plugin_call(live->target, live->target->table.prepare, &live->call);
    live->needs_release = status == ASSAY_OK;
    return status;
}

bool trial_prepare(worker_trial *live) {
    return trial_accept_call(live, prepare(live), "prepare");
}

bool trial_reset_outputs(worker_trial *live, size_t poisoned_bytes) {
    device *place = live->place;
    pattern poison = trial_current_poison(live);
    bool reset = true;
    trial_drop_mirrors(live);
    live->has_results = false;
    for (int i = 0; reset && i < live->tensor_count; i++) {
        const trial_tensor *tensor = &live->tensors[i];
        const guarded *memory = &tensor->memory;
        if (tensor->role == TENSOR_OUTPUT) {
            size_t bytes = memory->size < poisoned_bytes ? memory->size : poisoned_bytes;
            reset = place->paint(place, memory->storage, bytes, &poison);
        } else if (tensor->role == TENSOR_CELLS) {
            reset = place->copy(place, memory->storage, tensor->start.storage, memory->size);
        }
    }
    return trial_accept_device(live, reset && wait_if_it_prepares(live));
}

static bool set_traps(worker_trial *live) {
    device *place = live->place;
    pattern dirt = trial_current_poison(live);
    bool set = place->paint(place, live->workspace.storage, live->workspace.size, &dirt);
    for (int i = 0; set && i < live->tensor_count; i++) {
        trial_tensor *input = &live->tensors[i];
        if (must_not_change(live, input) && !input->checksum_known) {
            set = device_checksum(place, input->memory.storage, input->memory.size,
                                  &live->sums->before[i]);
            input->checksum_known = true;
        }
    }
    return trial_accept_device(live, set) && trial_reset_outputs(live, SIZE_MAX);
}

/* What the call reads; or, if that is nothing, what it writes, since a write that comes too early
 * is then inverted. */
static bool invert_tensors(worker_trial *live) {
    device *place = live->place;
    for (int i = 0; i < live->tensor_count; i++) {
        const trial_tensor *tensor = &live->tensors[i];
        if (tensor->owner == tensor &&
            (tensor->role != TENSOR_OUTPUT || live->call.input_count == 0) &&
            !place->invert(place, tensor->memory.storage, tensor->memory.size)) {
            return false;
        }
    }
    return true;
}

bool trial_must_use_stream(const worker_trial *live) {
    return live->face.on_gpu && !live->face.brief && !trial_promised(&live->face, "stream", "own");
}

/* Spoils the inputs, stalls the stream, and queues their repair behind the stall. Work that is
 * ordered on the stream sees the true inputs; work on any other stream does not. */
static bool delay_inputs(worker_trial *live) {
    device *place = live->place;
    double delay = trial_promised(&live->face, "synchronises", "yes") ? 0 : live->hold_seconds;
    return wait_if_it_prepares(live) && invert_tensors(live) && place->wait(place) &&
           place->hold(place, delay) && invert_tensors(live) && place->submit(place);
}

/* Whatever follows `run` on the stream must find the final outputs. So their checksum is queued
 * there, for trial_inspect to compare with one that is taken when the whole device is idle. */
bool trial_finish(worker_trial *live, assay_status status, bool watched) {
    device *place = live->place;
    bool located = status == ASSAY_OK && outputs_locate(live);
    live->raced = watched && located && trial_must_use_stream(live);
    bool queued = (!live->raced ||
                   (outputs_checksum(live, &live->sums->on_stream) && place->submit(place))) &&
                  (!live->crowded || place->crowd(place, false));
    live->crowded = false;
    place->let_go(place);
    bool ended = place->wait(place) && queued;
    live->has_results = located && ended;
    return trial_accept_device(live, ended) && trial_accept_call(live, status, "run") &&
           (located || inspect(live, BANDS_ALONE)) && located;
}

static assay_status run_target(worker_trial *live) {
    live->target_ran = true;
    assay_status status = plugin_call(live->target, live->target->table.run, &live->call);
    if (live->place->kind == ASSAY_HOST) {
        plugin_reclaim_threads();
    }
    return status;
}

/* A crowd keeps kernels on other streams from finishing in time by luck, and warps from keeping in
 * step by luck. It leaves the first call alone, so that a kernel is also seen with the device to
 * itself. */
static bool call(worker_trial *live, bool watched) {
    device *place = live->place;
    double began = clock_seconds();
    bool ordered = trial_must_use_stream(live);
    live->calls++;
    if (!dump_before_call(live) || !set_traps(live) || !trial_prepare(live)) {
        return false;
    }
    live->crowded = watched && ordered && !live->sanitized &&
                    (live->watched_calls++ > 0 || live->call.input_count == 0);
    bool held = trial_accept_device(live, (ordered ? delay_inputs(live) : place->wait(place)) &&
                                              (!live->crowded || place->crowd(place, true))) &&
                trial_finish(live, run_target(live), watched) &&
                inspect(live, watched ? OUTPUTS | INPUTS : INPUTS);
    live->face.call_seconds = fmin(live->face.call_seconds, clock_seconds() - began);
    return held;
}

bool trial_call(trial *run) {
    return call(worker_trial_of(run), false);
}

bool trial_call_watched(worker_trial *live) {
    return call(live, true);
}

bool trial_call_decoy(worker_trial *live) {
    device *place = live->place;
    live->fingerprint = 0;
    if (!dump_before_call(live) || !trial_reset_outputs(live, SIZE_MAX)) {
        return false;
    }
    bool answered = prepare(live) == ASSAY_OK && place->wait(place) && run_target(live) == ASSAY_OK;
    return trial_accept_device(live, place->wait(place)) &&
           (answered ? trial_finish(live, ASSAY_OK, false) && trial_inspect(live)
                     : inspect(live, BANDS_ALONE));
}
