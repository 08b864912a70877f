#include "kernels/common/parts.h"
#include "kernels/reference/cpu/tensor/operations.h"

#include <math.h>

/* Each thread holds a row of every input in doubles. */
enum { ROW_MAX = 1 << 27 };

/* Whether the tensors are as a row_operation's `shapes` says. A table may give a bundled name to
 * an operation of its own. */
static bool has_shapes(const assay_call *call, const char *word) {
    int64_t extents['z' + 1] = {0};
    int batch_rank = call->inputs->ndim - (int)strcspn(word + (*word == '*'), " ");
    bool fits = call->output_count == 1 && batch_rank >= 0;
    for (int i = 0; fits && i <= call->input_count; i++) {
        const assay_tensor *tensor = i < call->input_count ? &call->inputs[i] : call->outputs;
        fits = *word == '#' ? assay_dtype_is(tensor, ASSAY_INT, 64)
                            : *word != '\0' && tensor->dtype.code != ASSAY_COMPLEX &&
                                  lanes_are_integers(tensor->dtype) ==
                                      lanes_are_integers(call->inputs->dtype);
        word += *word == '#';
        int leading = *word == '*' ? batch_rank : 0;
        word += *word == '*';
        fits = fits && tensor->ndim == leading + (int)strcspn(word, " ");
        for (int axis = 0; fits && axis < tensor->ndim; axis++) {
            int64_t *known = axis < leading ? &call->inputs->shape[axis] : &extents[(int)*word++];
            if (axis >= leading && *known == 0) {
                *known = tensor->shape[axis];
            }
            fits = tensor->shape[axis] == *known;
        }
        word += *word == ' ';
    }
    bool pairs_fit = extents['p'] == 0 || extents['d'] == 2 * extents['p'];
    bool groups_fit = extents['g'] == 0 || extents['h'] % extents['g'] == 0;
    return fits && *word == '\0' && pairs_fit && groups_fit;
}

/* It works in doubles but does not say so, and so is held to the bounds that a user's kernel is.
 * The planted faults, which take on these promises, would otherwise be too easy to catch. */
static assay_status supports(assay_call *call) {
    bool adds_only = assay_op_is(call, "tensor.cumsum") || assay_op_is(call, "tensor.index_add");
    const row_operation *operation = row_operation_of(call);
    if (operation == NULL || !has_shapes(call, operation->shapes)) {
        return assay_explain(call, ASSAY_UNSUPPORTED, "has only the bundled operations");
    }
    assay_dtype type = call->inputs->dtype;
    if (lanes_are_integers(type) && !adds_only) {
        return assay_explain(call, ASSAY_UNSUPPORTED, "takes only floats");
    }
    if (lanes_are_integers(type) && fmod(attribute_real(call, "alpha", 1), 1) != 0) {
        return assay_explain(call, ASSAY_REFUSED, "scales integers only by a whole number");
    }
    if (wide_row_longest(call) > ROW_MAX) {
        return assay_explain(call, ASSAY_UNSUPPORTED, "takes rows of at most %d elements", ROW_MAX);
    }
    return assay_promise(call, "deterministic=yes batch_invariant=yes");
}

static assay_status run(assay_call *call) {
    return wide_row_each(call, row_operation_of(call)->kernel);
}

TARGET_PART(tensor) = {
    .name = "tensor",
    .attributes = "eps ddof ignore_index label_smoothing alpha causal in_place out_dtype strided",
    .supports = supports,
    .run = run,
};
