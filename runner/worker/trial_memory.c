/* Allocates a call's tensors, and moves elements to and from them. */
#include "core/counts.h"
#include "core/memory.h"
#include "reference/walk.h"
#include "runner/worker/trial.h"

#include <math.h>
#include <stdlib.h>

static const double gibibyte = 1 << 30;

/* Below these sizes, a wait for the GPU costs more than a second copy on the host. CUDA takes the
 * first from ordinary memory without waiting. */
enum { SMALL_UPLOAD = 64 << 10, SMALL_DOWNLOAD = 256 << 10 };

/* Memory that the machine does not have is a skip. Memory that it has but will not give is not. */
static bool fits_in_total(worker_trial *live, const device *place, double bytes) {
    return bytes <= (double)place->facts.usable_bytes ||
           verdict_skip(live->face.verdict,
                        "too large: it needs %.1f GiB and the %s has %.1f GiB of memory in total",
                        bytes / gibibyte, place->kind == ASSAY_CUDA ? "GPU" : "host",
                        (double)place->facts.memory_bytes / gibibyte);
}

static bool refuse_as_held(worker_trial *live, const device *place, size_t bytes) {
    return verdict_error(live->face.verdict,
                         "cannot get %.2f GiB of the %s's %.1f GiB: %s; another process or a limit "
                         "holds the rest",
                         (double)bytes / gibibyte, place->kind == ASSAY_CUDA ? "GPU" : "host",
                         (double)place->facts.memory_bytes / gibibyte, place->error);
}

static bool allocate_buffer(worker_trial *live, guarded *buffer, size_t size, size_t misalignment) {
    size_t shift = live->second_look ? 256 : 0;
    if (!guarded_allocate(buffer, live->place, size, misalignment + shift, live->guards)) {
        return refuse_as_held(live, live->place, size);
    }
    return trial_accept_device(live, guarded_arm(buffer, live->place));
}

static size_t storage_bytes(const view *layout) {
    return (size_t)view_span(layout) * layout->type->size;
}

static size_t misalignment_bytes(const view *layout) {
    return (size_t)layout->misalignment * layout->type->size;
}

static bool allocate_workspace(worker_trial *live, double tensor_bytes) {
    assay_call *call = &live->call;
    const assay_target *table = &live->target->table;
    trial_describe_tensors(live);
    call->workspace_size = 0;
    if (!trial_accept_call(live, plugin_call(live->target, table->workspace_size, call),
                           "workspace_size")) {
        return false;
    }
    live->workspace.surround = trial_poison(1);
    if (!fits_in_total(live, live->place, tensor_bytes + (double)call->workspace_size) ||
        !allocate_buffer(live, &live->workspace, call->workspace_size, 0)) {
        return false;
    }
    call->workspace = live->workspace.storage;
    return true;
}

double trial_touched_bytes(const trial_tensor *tensor) {
    const view *layout = &tensor->layout;
    return fmin((double)view_count(layout), (double)view_span(layout)) * (double)layout->type->size;
}

static void measure_work(worker_trial *live) {
    trial *run = &live->face;
    run->bytes_moved = 0;
    run->items = 0;
    run->rate = RATE_ITEMS;
    run->compute_bound = false;
    for (int i = 0; i < live->tensor_count; i++) {
        double touched = trial_touched_bytes(&live->tensors[i]);
        run->bytes_moved += live->tensors[i].role == TENSOR_CELLS ? 2 * touched : touched;
        run->bytes_moved -= live->tensors[i].owner != &live->tensors[i] ? touched : 0;
        run->items = fmax(run->items, (double)view_count(&live->tensors[i].layout));
    }
}

bool trial_allocate(trial *run) {
    worker_trial *live = worker_trial_of(run);
    double total = 0;
    for (int i = 0; i < live->tensor_count; i++) {
        const view *layout = &live->tensors[i].layout;
        int copies =
            (live->tensors[i].owner == &live->tensors[i]) + (live->tensors[i].role == TENSOR_CELLS);
        total += copies * (double)storage_bytes(layout) + (double)misalignment_bytes(layout);
    }
    if (!fits_in_total(live, live->place, total)) {
        return false;
    }
    for (int i = 0; i < live->tensor_count; i++) {
        trial_tensor *tensor = &live->tensors[i];
        if (tensor->owner == tensor &&
            !allocate_buffer(live, &tensor->memory, storage_bytes(&tensor->layout),
                             misalignment_bytes(&tensor->layout))) {
            return false;
        }
        if (tensor->role == TENSOR_CELLS &&
            !guarded_allocate(&tensor->start, live->place, tensor->memory.size, 0, true)) {
            return refuse_as_held(live, live->place, tensor->memory.size);
        }
        tensor->result_layout = tensor->layout;
    }
    for (int i = 0; i < live->tensor_count; i++) {
        trial_tensor *tensor = &live->tensors[i];
        tensor->result_storage =
            tensor->role == TENSOR_INPUT ? trial_contents(tensor) : tensor->memory.storage;
    }
    measure_work(live);
    return allocate_workspace(live, total);
}

char *trial_contents(const trial_tensor *tensor) {
    const trial_tensor *owner = tensor->owner;
    return owner->role == TENSOR_CELLS ? owner->start.storage : owner->memory.storage;
}

static char *storage_to_fill(worker_trial *live, trial_tensor *tensor) {
    trial_drop_mirrors(live);
    live->inputs_saved = false;
    tensor->checksum_known = false;
    return trial_contents(tensor);
}

/* The GPU takes in one chunk while the next is made. */
bool trial_fill(trial *run, int handle, tensor_filler *filler, void *context) {
    worker_trial *live = worker_trial_of(run);
    device *place = live->place;
    trial_tensor *tensor = &live->tensors[handle];
    size_t size = tensor->layout.type->size;
    int64_t span = view_span(&tensor->layout);
    int64_t chunk = STAGING_SIZE / (int64_t)size;
    char *storage = storage_to_fill(live, tensor);
    if (place->staging != NULL && span > 0 && (size_t)span * size <= SMALL_UPLOAD) {
        _Alignas(256) char small[SMALL_UPLOAD];
        filler(context, 0, span, small);
        return trial_accept_device(live, place->upload(place, storage, small, (size_t)span * size));
    }
    bool sent = true;
    for (int64_t first = 0; sent && first < span; first += chunk) {
        int64_t count = at_most(span - first, chunk);
        char *to = storage + (size_t)first * size;
        if (place->staging == NULL) {
            filler(context, first, count, to);
            continue;
        }
        char *stage = (char *)place->staging + first / chunk % STAGES * STAGING_SIZE;
        filler(context, first, count, stage);
        /* A copy is only queued, so the one before it must end before its stage is filled again. */
        sent = first + count == span ? place->upload(place, to, stage, (size_t)count * size)
                                     : (first == 0 || place->wait(place)) &&
                                           place->copy(place, to, stage, (size_t)count * size);
    }
    return trial_accept_device(live, sent);
}

static bool in_range(trial *run, int64_t first, int64_t count, int64_t extent) {
    return (first >= 0 && count >= 0 && first + count <= extent) ||
           verdict_error(run->verdict, "assay reached outside a tensor; please report this");
}

bool trial_write(trial *run, int handle, int64_t first, int64_t count, const void *elements) {
    worker_trial *live = worker_trial_of(run);
    trial_tensor *tensor = &live->tensors[handle];
    size_t size = tensor->layout.type->size;
    char *to = storage_to_fill(live, tensor) + (size_t)first * size;
    return in_range(run, first, count, view_span(&tensor->layout)) &&
           trial_accept_device(
               live, live->place->upload(live->place, to, elements, (size_t)count * size));
}

bool trial_repeat(trial *run, int handle, const void *elements, int64_t period) {
    worker_trial *live = worker_trial_of(run);
    trial_tensor *tensor = &live->tensors[handle];
    int64_t span = view_span(&tensor->layout);
    size_t bytes = tensor->owner->memory.size;
    char *storage = storage_to_fill(live, tensor);
    bool filled = trial_write(run, handle, 0, period < span ? period : span, elements);
    for (size_t done = (size_t)period * tensor->layout.type->size; filled && done < bytes;
         done *= 2) {
        size_t length = done < bytes - done ? done : bytes - done;
        filled = trial_accept_device(
            live, live->place->copy(live->place, storage + done, storage, length));
    }
    return filled;
}

static bool download(worker_trial *live, const char *storage, size_t size, int64_t first,
                     int64_t count, void *elements) {
    return count == 0 ||
           trial_accept_device(live, live->place->download(live->place, elements,
                                                           storage + (size_t)first * size,
                                                           (size_t)count * size));
}

bool trial_read_storage(trial *run, int handle, int64_t first, int64_t count, void *elements) {
    const trial_tensor *tensor = &worker_trial_of(run)->tensors[handle];
    return in_range(run, first, count, view_span(&tensor->layout)) &&
           download(worker_trial_of(run), tensor->owner->memory.storage, tensor->layout.type->size,
                    first, count, elements);
}

static void gather(const view *layout, const char *storage, int64_t first, int64_t count,
                   char *elements) {
    size_t size = layout->type->size;
#pragma omp parallel for if (count > 1 << 14)
    for (int64_t start = 0; start < count; start += POSITIONS_AT_ONCE) {
        int64_t positions[POSITIONS_AT_ONCE];
        int taken = count - start < POSITIONS_AT_ONCE ? (int)(count - start) : POSITIONS_AT_ONCE;
        walk_positions(layout, first + start, taken, positions);
        for (int i = 0; i < taken; i++) {
            memcpy(elements + (size_t)(start + i) * size, storage + (size_t)positions[i] * size,
                   size);
        }
    }
}

void trial_drop_mirrors(worker_trial *live) {
    for (int i = 0; i < live->tensor_count; i++) {
        live->host->release(live->host, live->tensors[i].mirror);
        live->tensors[i].mirror = NULL;
    }
}

bool trial_read(trial *run, int handle, int64_t first, int64_t count, void *elements) {
    worker_trial *live = worker_trial_of(run);
    trial_tensor *tensor = &live->tensors[handle];
    const view *layout = &tensor->result_layout;
    if (!in_range(run, first, count, view_count(layout))) {
        return false;
    }
    bool on_host = live->place->kind == ASSAY_HOST;
    bool dense = view_is_dense(layout);
    size_t size = layout->type->size;
    if (dense && (on_host || count == 0 || storage_bytes(layout) > SMALL_DOWNLOAD)) {
        return download(live, tensor->result_storage, size, first, count, elements);
    }
    if (!on_host && tensor->mirror == NULL) {
        tensor->mirror = live->host->allocate(live->host, storage_bytes(layout));
        if (tensor->mirror == NULL) {
            return refuse_as_held(live, live->host, storage_bytes(layout));
        }
        if (!download(live, tensor->result_storage, 1, 0, (int64_t)storage_bytes(layout),
                      tensor->mirror)) {
            return false;
        }
    }
    if (dense) {
        memcpy(elements, tensor->mirror + (size_t)first * size, (size_t)count * size);
    } else {
        gather(layout, on_host ? tensor->result_storage : tensor->mirror, first, count, elements);
    }
    return true;
}

bool trial_run_routine(trial *run, const char *name, void *arguments) {
    worker_trial *live = worker_trial_of(run);
    device_tensor tensors[TRIAL_TENSORS_MAX + 1] = {0};
    trial_drop_mirrors(live);
    for (int i = 0; i < live->tensor_count; i++) {
        trial_tensor *tensor = &live->tensors[i];
        const view *layout = &tensor->result_layout;
        tensor->checksum_known = false;
        tensors[i] = (device_tensor){
            (char *)tensor->result_storage + (size_t)view_position(layout, 0) * layout->type->size,
            layout->strides, layout->type->size, tensor->role == TENSOR_INPUT};
    }
    return trial_accept_device(live,
                               live->place->run_routine(live->place, name, tensors, arguments));
}

void *trial_scratch(trial *run, int64_t count, size_t size) {
    worker_trial *live = worker_trial_of(run);
    if (!fits_in_total(live, live->host,
                       (double)live->scratch_bytes + (double)count * (double)size)) {
        return NULL;
    }
    size_t bytes = (size_t)count * size;
    void *block = live->host->allocate(live->host, bytes);
    if (block == NULL) {
        refuse_as_held(live, live->host, bytes);
        return NULL;
    }
    live->scratch = memory_grow(live->scratch, live->scratch_count, sizeof *live->scratch);
    live->scratch[live->scratch_count++] = block;
    live->scratch_bytes += bytes;
    return block;
}

void trial_free_scratch(trial *run) {
    worker_trial *live = worker_trial_of(run);
    for (size_t i = 0; i < live->scratch_count; i++) {
        live->host->release(live->host, live->scratch[i]);
    }
    free(live->scratch);
    live->scratch = NULL;
    live->scratch_count = 0;
    live->scratch_bytes = 0;
}
