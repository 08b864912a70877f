/* Allocates a call's tensors, and moves elements to and from them. */
#include "core/memory.h"
#include "runner/worker/stage.h"

#include <math.h>
#include <stdlib.h>

static const double gibibyte = 1 << 30;

/* Memory that the machine does not have is a skip. Memory that it has but will not give is not. */
static bool fits_in_total(stage *staged, const device *place, double bytes) {
    return bytes <= (double)place->facts.usable_bytes ||
           verdict_skip(staged->face.verdict,
                        "too large: it needs %.1f GiB and the %s has %.1f GiB of memory in total",
                        bytes / gibibyte, place->kind == ASSAY_CUDA ? "GPU" : "host",
                        (double)place->facts.memory_bytes / gibibyte);
}

static bool refuse_as_held(stage *staged, const device *place, size_t bytes) {
    return verdict_error(staged->face.verdict,
                         "cannot get %.2f GiB of the %s's %.1f GiB: %s; another process or a limit "
                         "holds the rest",
                         (double)bytes / gibibyte, place->kind == ASSAY_CUDA ? "GPU" : "host",
                         (double)place->facts.memory_bytes / gibibyte, place->error);
}

static bool allocate_buffer(stage *staged, guarded *buffer, size_t size, size_t misalignment) {
    if (!guarded_allocate(buffer, staged->place, size, misalignment, staged->guards)) {
        return refuse_as_held(staged, staged->place, size);
    }
    return stage_accept_device(staged, guarded_arm(buffer, staged->place));
}

static size_t storage_bytes(const view *layout) {
    return (size_t)view_span(layout) * layout->type->size;
}

static size_t misalignment_bytes(const view *layout) {
    return (size_t)layout->misalignment * layout->type->size;
}

static bool allocate_workspace(stage *staged, double tensor_bytes) {
    assay_call *call = &staged->call;
    const assay_target *table = &staged->target->table;
    stage_describe_tensors(staged);
    call->workspace_size = 0;
    if (!stage_accept_status(staged, plugin_call(staged->target, table->workspace_size, call),
                             "workspace_size")) {
        return false;
    }
    staged->workspace.surround = stage_poison(1);
    if (!fits_in_total(staged, staged->place, tensor_bytes + (double)call->workspace_size) ||
        !allocate_buffer(staged, &staged->workspace, call->workspace_size, 0)) {
        return false;
    }
    call->workspace = staged->workspace.storage;
    return true;
}

static void measure_work(stage *staged) {
    trial *run = &staged->face;
    run->bytes_moved = 0;
    run->items = 0;
    for (int i = 0; i < staged->tensor_count; i++) {
        const view *layout = &staged->tensors[i].layout;
        double count = (double)view_count(layout);
        double touched = fmin(count, (double)view_span(layout)) * (double)layout->type->size;
        run->bytes_moved += staged->tensors[i].role == TENSOR_CELLS ? 2 * touched : touched;
        run->items = fmax(run->items, count);
    }
}

bool stage_allocate(trial *run) {
    stage *staged = stage_of(run);
    double total = 0;
    for (int i = 0; i < staged->tensor_count; i++) {
        const view *layout = &staged->tensors[i].layout;
        total += (double)storage_bytes(layout) + (double)misalignment_bytes(layout);
    }
    if (!fits_in_total(staged, staged->place, total)) {
        return false;
    }
    for (int i = 0; i < staged->tensor_count; i++) {
        staged_tensor *tensor = &staged->tensors[i];
        if (!allocate_buffer(staged, &tensor->memory, storage_bytes(&tensor->layout),
                             misalignment_bytes(&tensor->layout))) {
            return false;
        }
        if (run->timed && tensor->role == TENSOR_CELLS &&
            !guarded_allocate(&tensor->snapshot, staged->place, tensor->memory.size, 0, false)) {
            return refuse_as_held(staged, staged->place, tensor->memory.size);
        }
        tensor->result_layout = tensor->layout;
        tensor->result_storage = tensor->memory.storage;
    }
    measure_work(staged);
    return allocate_workspace(staged, total);
}

bool stage_fill(trial *run, int handle, tensor_filler *filler, void *context) {
    stage *staged = stage_of(run);
    staged_tensor *tensor = &staged->tensors[handle];
    size_t size = tensor->layout.type->size;
    int64_t span = view_span(&tensor->layout);
    int64_t chunk = STAGING_SIZE / (int64_t)size;
    void *staging = staged->place->staging;
    tensor->checksum_known = false;
    for (int64_t first = 0; first < span; first += chunk) {
        int64_t count = span - first < chunk ? span - first : chunk;
        filler(context, first, count,
               staging != NULL ? staging : tensor->memory.storage + (size_t)first * size);
        if (staging != NULL && !stage_write(run, handle, first, count, staging)) {
            return false;
        }
    }
    return true;
}

static bool in_range(trial *run, int64_t first, int64_t count, int64_t extent) {
    return (first >= 0 && count >= 0 && first + count <= extent) ||
           verdict_error(run->verdict, "assay reached outside a tensor; please report this");
}

bool stage_write(trial *run, int handle, int64_t first, int64_t count, const void *elements) {
    stage *staged = stage_of(run);
    staged_tensor *tensor = &staged->tensors[handle];
    size_t size = tensor->layout.type->size;
    tensor->checksum_known = false;
    return in_range(run, first, count, view_span(&tensor->layout)) &&
           stage_accept_device(staged,
                               staged->place->upload(staged->place,
                                                     tensor->memory.storage + (size_t)first * size,
                                                     elements, (size_t)count * size));
}

static bool download(stage *staged, const char *storage, size_t size, int64_t first, int64_t count,
                     void *elements) {
    return count == 0 ||
           stage_accept_device(staged, staged->place->download(staged->place, elements,
                                                               storage + (size_t)first * size,
                                                               (size_t)count * size));
}

bool stage_read_storage(trial *run, int handle, int64_t first, int64_t count, void *elements) {
    const staged_tensor *tensor = &stage_of(run)->tensors[handle];
    return in_range(run, first, count, view_span(&tensor->layout)) &&
           download(stage_of(run), tensor->memory.storage, tensor->layout.type->size, first, count,
                    elements);
}

static void gather(const view *layout, const char *storage, int64_t first, int64_t count,
                   char *elements) {
    size_t size = layout->type->size;
#pragma omp parallel for if (count > 1 << 14)
    for (int64_t i = 0; i < count; i++) {
        memcpy(elements + (size_t)i * size,
               storage + (size_t)view_position(layout, first + i) * size, size);
    }
}

bool stage_read(trial *run, int handle, int64_t first, int64_t count, void *elements) {
    stage *staged = stage_of(run);
    const staged_tensor *tensor = &staged->tensors[handle];
    const view *layout = &tensor->result_layout;
    if (!in_range(run, first, count, view_count(layout))) {
        return false;
    }
    if (view_is_dense(layout)) {
        return download(staged, tensor->result_storage, layout->type->size, first, count, elements);
    }
    if (staged->place->kind == ASSAY_HOST) {
        gather(layout, tensor->result_storage, first, count, elements);
        return true;
    }
    char *copy = staged->host->allocate(staged->host, storage_bytes(layout));
    if (copy == NULL) {
        return refuse_as_held(staged, staged->host, storage_bytes(layout));
    }
    bool read =
        download(staged, tensor->result_storage, layout->type->size, 0, view_span(layout), copy);
    if (read) {
        gather(layout, copy, first, count, elements);
    }
    staged->host->release(staged->host, copy);
    return read;
}

void *stage_scratch(trial *run, int64_t count, size_t size) {
    stage *staged = stage_of(run);
    if (!fits_in_total(staged, staged->host,
                       (double)staged->scratch_bytes + (double)count * (double)size)) {
        return NULL;
    }
    size_t bytes = (size_t)count * size;
    void *block = staged->host->allocate(staged->host, bytes);
    if (block == NULL) {
        refuse_as_held(staged, staged->host, bytes);
        return NULL;
    }
    staged->scratch = memory_grow(staged->scratch, staged->scratch_count, sizeof *staged->scratch);
    staged->scratch[staged->scratch_count++] = block;
    staged->scratch_bytes += bytes;
    return block;
}
