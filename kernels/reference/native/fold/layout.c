#include "kernels/reference/native/fold/layout.h"

#include "kernels/common/parts.h"

#include <stdlib.h>

static bool is_reduced(const assay_call *call, int axis) {
    const assay_attribute *axes = assay_attribute_find(call, "axes");
    for (int i = 0; axes != NULL && i < axes->count; i++) {
        if (((const int64_t *)axes->value)[i] == axis) {
            return true;
        }
    }
    return axes == NULL;
}

/* The kernels break ties by meeting elements in rising order, so a numbered axis keeps its
 * direction. */
static void turn_forward(fold_axis *axis, fold_place *origin) {
    if (axis->step.source >= 0 || axis->step.index != 0 || axis->extent == 0) {
        return;
    }
    origin->source += (axis->extent - 1) * axis->step.source;
    origin->destination += (axis->extent - 1) * axis->step.destination;
    axis->step.source = -axis->step.source;
    axis->step.destination = -axis->step.destination;
}

fold_layout fold_layout_of(const assay_call *call, bool indexed) {
    const assay_tensor *input = &call->inputs[0];
    const assay_tensor *output = &call->outputs[0];
    bool by_address = assay_attribute_find(call, "axes") == NULL &&
                      strcmp(attribute_text(call, "order", ""), "storage") == 0;
    fold_layout layout = {0};
    int output_axis = output->ndim;
    int64_t logical_step = 1;
    for (int i = input->ndim - 1; i >= 0; i--) {
        fold_axis axis = {input->shape[i], {.source = input->strides[i]}, is_reduced(call, i)};
        output_axis -= !axis.reduced || output->ndim == input->ndim;
        if (!axis.reduced) {
            axis.step.destination = output->strides[output_axis];
        } else if (indexed) {
            axis.step.index = by_address ? axis.step.source : logical_step;
            logical_step *= axis.extent;
        }
        turn_forward(&axis, &layout.origin);
        layout.axes[layout.rank++] = axis;
    }
    fold_coalesce(&layout);
    return layout;
}

static int64_t sort_key(const fold_axis *axis) {
    return axis->step.source == 0 ? INT64_MAX : llabs(axis->step.source);
}

static void insert_sorted(fold_layout *layout, fold_axis axis) {
    int at = layout->rank++;
    for (; at > 0 && sort_key(&layout->axes[at - 1]) > sort_key(&axis); at--) {
        layout->axes[at] = layout->axes[at - 1];
    }
    layout->axes[at] = axis;
}

static bool continues(const fold_axis *inner, const fold_axis *outer) {
    return inner->reduced == outer->reduced &&
           outer->step.source == inner->step.source * inner->extent &&
           outer->step.destination == inner->step.destination * inner->extent &&
           outer->step.index == inner->step.index * inner->extent;
}

void fold_coalesce(fold_layout *layout) {
    fold_layout sorted = {0};
    for (int i = 0; i < layout->rank; i++) {
        if (layout->axes[i].extent != 1) {
            insert_sorted(&sorted, layout->axes[i]);
        }
    }
    layout->rank = 0;
    for (int i = 0; i < sorted.rank; i++) {
        if (layout->rank > 0 && continues(&layout->axes[layout->rank - 1], &sorted.axes[i])) {
            layout->axes[layout->rank - 1].extent *= sorted.axes[i].extent;
        } else {
            layout->axes[layout->rank++] = sorted.axes[i];
        }
    }
}

int64_t fold_count(const fold_layout *layout, bool reduced) {
    int64_t count = 1;
    for (int i = 0; i < layout->rank; i++) {
        count *= layout->axes[i].reduced == reduced ? layout->axes[i].extent : 1;
    }
    return count;
}

bool fold_is_dense(const fold_layout *layout) {
    int64_t stride = 1;
    for (int i = 0; i < layout->rank; i++) {
        if (layout->axes[i].step.source != stride) {
            return false;
        }
        stride *= layout->axes[i].extent;
    }
    return true;
}
