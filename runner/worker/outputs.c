#include "runner/worker/outputs.h"

#include "core/counts.h"
#include "core/digest.h"
#include "reference/walk.h"
#include "reference/wide_vectors.h"
#include "runner/worker/recollection.h"
#include "suites/spelling.h"

#include <inttypes.h>
#include <stdlib.h>

/* The chunks are part of every digest that was ever recorded. */
enum { CHUNK_ELEMENTS = 1 << 21 };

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

bool outputs_locate(worker_trial *live) {
    for (int i = 0; i < live->tensor_count; i++) {
        if (live->tensors[i].role != TENSOR_INPUT && !locate_output(live, &live->tensors[i])) {
            return false;
        }
    }
    return true;
}

bool outputs_checksum(const worker_trial *live, uint64_t *to) {
    for (int i = 0; i < live->tensor_count; i++) {
        const trial_tensor *tensor = &live->tensors[i];
        size_t bytes = (size_t)view_span(&tensor->result_layout) * tensor->layout.type->size;
        if (tensor->role != TENSOR_INPUT &&
            !live->place->add_checksum(live->place, tensor->result_storage, bytes)) {
            return false;
        }
    }
    return live->place->store_checksum(live->place, to);
}

static inline uint64_t load_bits(const void *values, int64_t index, size_t size) {
    return size == 4   ? ((const uint32_t *)values)[index]
           : size == 2 ? ((const uint16_t *)values)[index]
           : size == 8 ? ((const uint64_t *)values)[index]
                       : ((const uint8_t *)values)[index];
}

/* The poison as parts of an element see it. Only single bytes see two different values. */
typedef struct poison_bits {
    size_t size;
    uint64_t even, odd;
} poison_bits;

static poison_bits poison_of(const worker_trial *live, const dtype *type) {
    size_t size = type->component->size;
    element poison;
    memcpy(&poison, trial_current_poison(live).bytes, sizeof poison);
    return (poison_bits){size, load_bits(&poison, 0, size), load_bits(&poison, size == 1, size)};
}

static inline bool holds_poison(poison_bits poison, const void *values, int64_t part) {
    uint64_t bits = load_bits(values, part, poison.size);
    return (bits == poison.even) | (bits == poison.odd);
}

/* With a size that is known, the loop is vectorised. */
static inline bool any_poison(poison_bits poison, size_t size, const char *values, int64_t parts) {
    poison.size = size;
    int found = 0;
#pragma omp simd reduction(| : found)
    for (int64_t i = 0; i < parts; i++) {
        found |= holds_poison(poison, values, i);
    }
    return found != 0;
}

WIDE_VECTORS static bool stretch_has_poison(poison_bits poison, const char *values, int64_t parts) {
    return poison.size == 1   ? any_poison(poison, 1, values, parts)
           : poison.size == 2 ? any_poison(poison, 2, values, parts)
           : poison.size == 4 ? any_poison(poison, 4, values, parts)
                              : any_poison(poison, 8, values, parts);
}

static bool has_poison(const worker_trial *live, const dtype *type, const char *values,
                       int64_t count) {
    enum { STRETCH = 1 << 15 };
    poison_bits poison = poison_of(live, type);
    int64_t parts = count * dtype_parts(type);
    bool found = false;
#pragma omp parallel for reduction(| : found) if (parts > 1 << 18)
    for (int64_t first = 0; first < parts; first += STRETCH) {
        found |= stretch_has_poison(poison, values + (size_t)first * poison.size,
                                    at_most(parts - first, STRETCH));
    }
    return found;
}

static void mark_poisoned(worker_trial *live, int handle, int64_t first, int64_t count,
                          const char *values, const uint8_t *earlier, output_scan *scan) {
    const dtype *type = live->tensors[handle].layout.type;
    poison_bits poison = poison_of(live, type);
    int parts = dtype_parts(type);
    int64_t found = 0;
    int64_t least = count;
#pragma omp parallel for reduction(+ : found) reduction(min : least) if (count > 1 << 16)
    for (int64_t i = 0; i < count; i++) {
        int64_t place = scan->elements + i;
        uint8_t bit = (uint8_t)(1 << place % 8);
        if ((earlier == NULL || (earlier[place / 8] & bit) != 0) &&
            (holds_poison(poison, values, i * parts) ||
             holds_poison(poison, values, i * parts + parts - 1))) {
            __atomic_fetch_or(&scan->marks[place / 8], bit, __ATOMIC_RELAXED);
            found++;
            least = at_most(i, least);
        }
    }
    if (scan->poisoned == 0 && found > 0) {
        scan->first_handle = handle;
        scan->first_index = first + least;
    }
    scan->poisoned += found;
}

static bool make_marks(worker_trial *live, output_scan *scan) {
    int64_t bytes = 1;
    for (int i = 0; i < live->tensor_count; i++) {
        const trial_tensor *tensor = &live->tensors[i];
        bytes += tensor->role == TENSOR_INPUT ? 0 : view_count(&tensor->layout) / 8 + 1;
    }
    scan->marks = trial_scratch(&live->face, bytes, 1);
    return scan->marks != NULL && memset(scan->marks, 0, (size_t)bytes) != NULL;
}

bool outputs_scan(worker_trial *live, output_scan *scan) {
    const uint8_t *earlier = scan->marks;
    *scan = (output_scan){0};
    for (int handle = 0; handle < live->tensor_count; handle++) {
        const trial_tensor *tensor = &live->tensors[handle];
        const dtype *type = tensor->layout.type;
        int64_t total = tensor->role == TENSOR_INPUT ? 0 : view_count(&tensor->layout);
        for (int64_t first = 0; first < total; first += CHUNK_ELEMENTS) {
            int64_t count = at_most(total - first, CHUNK_ELEMENTS);
            if (!trial_read(&live->face, handle, first, count, live->chunk)) {
                return false;
            }
            size_t part_size = type->component->size;
            for (int64_t i = 0; tensor->excused_part >= 0 && i < count; i++) {
                memset(live->chunk + (size_t)i * type->size +
                           (size_t)tensor->excused_part * part_size,
                       0, part_size);
            }
            scan->digest = digest_bytes(scan->digest, live->chunk, (size_t)count * type->size);
            if (live->past != NULL && live->judging->digests) {
                output_stretch now = {live->face.seed + live->judgements,
                                      tensor->place,
                                      type,
                                      first,
                                      count,
                                      live->chunk};
                recollection_compare(live->past, &now, live->face.verdict);
            }
            if (tensor->role == TENSOR_OUTPUT && has_poison(live, type, live->chunk, count)) {
                if (scan->marks == NULL && !make_marks(live, scan)) {
                    return false;
                }
                mark_poisoned(live, handle, first, count, live->chunk, earlier, scan);
            }
            scan->elements += count;
        }
    }
    return true;
}

/* The same storage positions, in rising order. */
static view in_storage_order(view tensor) {
    for (int axis = 0; axis < tensor.rank; axis++) {
        int64_t stride = llabs(tensor.strides[axis]);
        int64_t extent = tensor.shape[axis];
        int place = axis;
        for (; place > 0 && tensor.strides[place - 1] < stride; place--) {
            tensor.strides[place] = tensor.strides[place - 1];
            tensor.shape[place] = tensor.shape[place - 1];
        }
        tensor.strides[place] = stride;
        tensor.shape[place] = extent;
    }
    return tensor;
}

static bool read_before(worker_trial *live, const trial_tensor *tensor, size_t offset, size_t bytes,
                        char *before) {
    if (tensor->role == TENSOR_CELLS) {
        device *place = live->place;
        return trial_accept_device(
            live, place->download(place, before, tensor->start.storage + offset, bytes));
    }
    pattern poison = trial_current_poison(live);
    pattern shifted;
    uintptr_t distance = (uintptr_t)tensor->memory.storage + offset - (uintptr_t)before;
    for (size_t i = 0; i < PATTERN_SIZE; i++) {
        shifted.bytes[i] = poison.bytes[(i + distance) % PATTERN_SIZE];
    }
    return live->host->paint(live->host, before, bytes, &shifted);
}

/* Chunk by chunk, the elements are copied into what the storage held before; that must give what
 * it holds now. */
static bool check_gaps(worker_trial *live, int handle) {
    const trial_tensor *tensor = &live->tensors[handle];
    view rising = in_storage_order(tensor->layout);
    size_t size = rising.type->size;
    int64_t span = view_span(&rising);
    int64_t elements = view_count(&rising);
    char *now = live->chunk;
    char *before = now + TRIAL_CHUNK_BYTES / 2;
    for (int64_t first = 0, next = 0; first < span; first += CHUNK_ELEMENTS / 2) {
        int64_t count = at_most(span - first, CHUNK_ELEMENTS / 2);
        if (!trial_read_storage(&live->face, handle, first, count, now) ||
            !read_before(live, tensor, (size_t)first * size, (size_t)count * size, before)) {
            return false;
        }
        for (int taken = POSITIONS_AT_ONCE; taken == POSITIONS_AT_ONCE; next += taken) {
            int64_t positions[POSITIONS_AT_ONCE];
            int known = (int)at_most(elements - next, POSITIONS_AT_ONCE);
            walk_positions(&rising, next, known, positions);
            for (taken = 0; taken < known && positions[taken] < first + count; taken++) {
                size_t at = (size_t)(positions[taken] - first) * size;
                memcpy(before + at, now + at, size);
            }
        }
        if (memcmp(now, before, (size_t)count * size) != 0) {
            size_t at = 0;
            while (now[at] == before[at]) {
                at++;
            }
            return verdict_fail(live->face.verdict, &(finding){.kind = "out-of-bounds-write"},
                                "it wrote between the elements of output %d, at position %" PRId64
                                " of its storage",
                                tensor->place, first + (int64_t)(at / size));
        }
    }
    return true;
}

bool outputs_check_gaps(worker_trial *live) {
    for (int i = 0; i < live->tensor_count; i++) {
        const trial_tensor *tensor = &live->tensors[i];
        if (tensor->role != TENSOR_INPUT &&
            view_span(&tensor->layout) > view_count(&tensor->layout) && !check_gaps(live, i)) {
            return false;
        }
    }
    return true;
}
