#include "kernels/reference/cpu/rows/rows.h"

#include "kernels/common/parts.h"

/* Adds a faster axis, merging it with the last where the two are contiguous. */
static void add_axis(axis_set *axes, int64_t extent, int64_t stride) {
    if (extent == 1) {
        return;
    }
    if (axes->rank > 0 && axes->strides[axes->rank - 1] == extent * stride) {
        extent *= axes->shape[--axes->rank];
    }
    axes->shape[axes->rank] = extent;
    axes->strides[axes->rank++] = stride;
}

static bool is_reduced(const assay_call *call, int axis) {
    const assay_attribute *axes = assay_attribute_find(call, "axes");
    bool listed = axes == NULL;
    for (int i = 0; !listed && i < axes->count; i++) {
        listed = ((const int64_t *)axes->value)[i] == axis;
    }
    return listed;
}

rows rows_of(const assay_call *call) {
    rows all = {.input = call->inputs, .output = call->outputs, .count = 1, .length = 1};
    bool keepdims = attribute_integer(call, "keepdims", 0) != 0;
    for (int axis = 0, output_axis = 0; axis < all.input->ndim; axis++) {
        int64_t extent = all.input->shape[axis];
        if (is_reduced(call, axis)) {
            add_axis(&all.reduced, extent, all.input->strides[axis]);
            all.length *= extent;
            output_axis += keepdims;
        } else {
            add_axis(&all.kept, extent, all.input->strides[axis]);
            add_axis(&all.written, extent, all.output->strides[output_axis++]);
            all.count *= extent;
        }
    }
    if (all.reduced.rank == 0 || strcmp(attribute_text(call, "order", ""), "storage") == 0) {
        all.reduced = (axis_set){.rank = 1, .shape = {all.length}, .strides = {1}};
    }
    return all;
}

static int64_t bytes_to(const axis_set *axes, int64_t index, assay_dtype type) {
    int64_t offset = 0;
    for (int axis = axes->rank - 1; axis > 0; axis--) {
        offset += index % axes->shape[axis] * axes->strides[axis];
        index /= axes->shape[axis];
    }
    return (offset + index * axes->strides[0]) * (type.bits / 8);
}

const void *rows_input(const rows *all, int64_t row) {
    const char *data = all->input->data;
    return all->length == 0 ? data : data + bytes_to(&all->kept, row, all->input->dtype);
}

void *rows_output(const rows *all, int64_t row) {
    return (char *)all->output->data + bytes_to(&all->written, row, all->output->dtype);
}

void rows_load(const rows *all, const void *start, int64_t first, int count, int part,
               lane *values) {
    const axis_set *axes = &all->reduced;
    assay_dtype type = all->input->dtype;
    int64_t extent = axes->shape[axes->rank - 1];
    for (int done = 0; done < count;) {
        int64_t left = axes->rank == 1 ? count : extent - (first + done) % extent;
        int run = left < count - done ? (int)left : count - done;
        lanes_load(type, (const char *)start + bytes_to(axes, first + done, type),
                   axes->strides[axes->rank - 1], run, part, values + done);
        done += run;
    }
}

void rows_each(const rows *all, void (*work)(const void *job, int64_t row), const void *job) {
#pragma omp parallel for if (all->count * (all->length + 16) > ROWS_TASK)
    for (int64_t row = 0; row < all->count; row++) {
        work(job, row);
    }
}
