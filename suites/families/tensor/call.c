#include "suites/families/tensor/call.h"

#include "reference/draws.h"
#include "suites/families/tensor/kinds.h"
#include "suites/strides.h"

#include <math.h>
#include <stdlib.h>

enum { BLOCK = 2048, PARALLEL_ELEMENTS = 1 << 14 };

static void set_attributes(trial *run, const fitted_case *fit) {
    const test_case *subject = fit->subject;
    for (int i = 0; i < fit->op->attribute_count; i++) {
        const operation_attribute *attribute = &fit->op->attributes[i];
        const char *name = attribute->key->name;
        bool is_flag = attribute->key->type == KEY_FLAG;
        double value = is_flag ? case_flag(subject, name) : case_real(subject, name);
        if (!case_has(subject, name)) {
            continue;
        }
        if (is_flag || (attribute->counts && value == rint(value) && fabs(value) <= 0x1p53)) {
            run->set_integers(run, name, &(int64_t){(int64_t)value}, 1);
        } else {
            run->set_reals(run, name, &value, 1);
        }
    }
    if (case_has(subject, "out_dtype") && !fit->for_reference) {
        run->set_text(run, "out_dtype", case_text(subject, "out_dtype"));
    }
}

bool tensor_call_open(trial *run, const fitted_case *fit) {
    const tensor_operation *op = fit->op;
    char name[CASE_OP_SIZE + sizeof ".reference"];
    snprintf(name, sizeof name, "%s%s", fit->subject->op, fit->for_reference ? ".reference" : "");
    run->begin(run, op->face.name, name);
    for (int i = 0; i < op->input_count; i++) {
        run->declare(run, TENSOR_INPUT, &fit->inputs[i].layout, NULL);
    }
    for (int i = 0; i < op->output_count; i++) {
        run->declare(run, TENSOR_OUTPUT, &fit->outputs[i].layout, NULL);
    }
    for (int i = 0; i < op->input_count + op->output_count; i++) {
        run->label(run, i,
                   (i < op->input_count ? op->inputs[i] : op->outputs[i - op->input_count]).name);
    }
    if (case_flag(fit->subject, "in_place") && !fit->for_reference) {
        run->overlay(run, op->input_count, 0);
    }
    set_attributes(run, fit);
    return run->ask(run) && run->allocate(run);
}

typedef struct input_feed {
    input_source source;
    int input;
    const view *layout;
    int64_t start;           /* the source's index for the tensor's first element */
    view dense;              /* its strides count logical indices */
    int axes[VIEW_RANK_MAX]; /* those that move through the storage, by falling stride */
    int axis_count;
} input_feed;

/* The logical index at a storage position, or -1 in a gap. Sets how many follow it in both. */
static int64_t locate(const input_feed *feed, int64_t position, int64_t *adjacent) {
    int64_t logical = 0;
    *adjacent = 1;
    for (int i = 0; i < feed->axis_count; i++) {
        int axis = feed->axes[i];
        int64_t stride = feed->layout->strides[axis];
        int64_t extent = feed->layout->shape[axis];
        int64_t index = position / llabs(stride);
        position %= llabs(stride);
        if (index >= extent) {
            return -1;
        }
        logical += (stride < 0 ? extent - 1 - index : index) * feed->dense.strides[axis];
        *adjacent = stride == 1 && feed->dense.strides[axis] == 1 ? extent - index : 1;
    }
    return position == 0 ? logical : -1;
}

static void make_block(input_feed *feed, int64_t first, int64_t count, double *values) {
    if (view_is_dense(feed->layout)) {
        input_values(&feed->source, feed->input, feed->start + first, count, values);
        return;
    }
    /* A gap spoils the result if it is read, but holds no index that would lead out of a tensor. */
    double gap = dtype_is_integer(feed->layout->type) ? feed->source.most[feed->input] : NAN;
    for (int64_t done = 0, adjacent = 0; done < count; done += adjacent) {
        int64_t logical = locate(feed, first + done, &adjacent);
        adjacent = adjacent < count - done ? adjacent : count - done;
        if (logical < 0) {
            values[done] = gap;
        } else {
            input_values(&feed->source, feed->input, feed->start + logical, adjacent,
                         values + done);
        }
    }
}

static void fill_chunk(void *context, int64_t first, int64_t count, void *chunk) {
    input_feed *feed = context;
    const dtype *type = feed->layout->type;
#pragma omp parallel for if (count > PARALLEL_ELEMENTS)
    for (int64_t done = 0; done < count; done += BLOCK) {
        double values[BLOCK];
        int taken = count - done < BLOCK ? (int)(count - done) : BLOCK;
        make_block(feed, first + done, taken, values);
        for (int i = 0; feed->source.jitter > 0 && type->id == DTYPE_F64 && i < taken; i++) {
            /* Never by much less, since one large element may decide a whole row. */
            uint64_t word =
                data_word(feed->source.jitter_key + (uint64_t)feed->input, first + done + i);
            double change = feed->source.jitter * (1 + draw_unit(word)) * (word & 1 ? 0.5 : -0.5);
            values[i] = values[i] == 0 ? change : values[i] * (1 + change);
        }
        values_store(type, values, taken, (char *)chunk + (size_t)done * type->size);
    }
}

bool tensor_call_fill(trial *run, const fitted_case *fit, const input_source *source,
                      int64_t first_item) {
    bool filled = true;
    for (int i = 0; filled && i < fit->op->input_count; i++) {
        const fitted_tensor *tensor = &fit->inputs[i];
        const view *layout = &tensor->layout;
        input_feed feed = {.source = *source,
                           .input = i,
                           .layout = layout,
                           .start = tensor->batched ? first_item * tensor->item : 0,
                           .dense = view_dense(layout->type, layout->rank, layout->shape)};
        feed.axis_count = strides_storage_order(layout, feed.axes);
        filled = run->fill(run, i, fill_chunk, &feed);
    }
    return filled;
}
