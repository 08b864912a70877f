#include "kernels/adapters/cub/segments.h"

#include "kernels/reference/native/fold/layout.h"

static char *element_at(const assay_tensor *tensor, int64_t offset) {
    return (char *)tensor->data + offset * (tensor->dtype.bits / 8);
}

static bool read_segments(const assay_call *call, segments *where) {
    bool indexed = strncmp(call->op, "argmax.", strlen("argmax.")) == 0;
    fold_layout layout = fold_layout_of(call, indexed);
    *where = (segments){
        .input = element_at(&call->inputs[0], layout.origin.source),
        .output = element_at(&call->outputs[0], layout.origin.destination),
        .count = fold_count(&layout, false),
        .length = fold_count(&layout, true),
    };
    const assay_attribute *axes = assay_attribute_find(call, "axes");
    where->whole = axes == NULL || axes->count == call->inputs[0].ndim;
    bool fits = true;
    for (int i = 0; i < layout.rank; i++) {
        const fold_axis *axis = &layout.axes[i];
        if (axis->reduced) {
            fits &= where->length == 0 || (axis->extent == where->length &&
                                           axis->step.source == 1 && axis->step.index == indexed);
        } else {
            fits &= axis->extent == where->count && axis->step.destination == 1;
            where->pitch = where->length == 0 ? 0 : axis->step.source;
        }
    }
    return fits;
}

assay_status cub_supports(assay_call *call, cub_chooser *choose, segments *where) {
    if (call->inputs[0].ndim > FOLD_TENSOR_RANK_MAX || !read_segments(call, where)) {
        return assay_explain(call, ASSAY_UNSUPPORTED, "reduces only contiguous segments");
    }
    if (choose(call, where->whole) == NULL) {
        return assay_explain(call, ASSAY_UNSUPPORTED, "is not built for this operation and dtype");
    }
    return ASSAY_OK;
}

static assay_status call_with(assay_call *call, cub_chooser *choose, void *storage, size_t *size) {
    segments where;
    read_segments(call, &where);
    return cuda_status(call->message, choose(call, where.whole)(call, &where, storage, size));
}

assay_status cub_workspace_size(assay_call *call, cub_chooser *choose) {
    /* CUB leaves the size unset for zero segments, and no storage would mean a second query. */
    call->workspace_size = 1;
    return call_with(call, choose, NULL, &call->workspace_size);
}

assay_status cub_run(assay_call *call, cub_chooser *choose) {
    size_t size = call->workspace_size;
    return call_with(call, choose, call->workspace, &size);
}
