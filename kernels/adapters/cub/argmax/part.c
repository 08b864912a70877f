#include "kernels/adapters/cub/argmax/argmax.h"
#include "kernels/common/parts.h"

/* CUB documents index 1 for an empty input, and no rule for NaN. The adapter widens
 * 32-bit indices. */
static assay_status supports(assay_call *call) {
    segments where;
    assay_status status = cub_supports(call, cub_argmax, &where);
    if (status != ASSAY_OK) {
        return status;
    }
    bool wide = where.whole && cub_argmax_is_wide();
    int64_t end = (where.count - 1) * where.pitch + where.length;
    if (!wide && (end > INT32_MAX || where.count > INT32_MAX)) {
        return assay_explain(call, ASSAY_UNSUPPORTED, "has 32-bit offsets in this call");
    }
    return assay_promise(call, "ties=first empty=1%s", where.whole ? " deterministic=yes" : "");
}

static assay_status workspace_size(assay_call *call) {
    return cub_workspace_size(call, cub_argmax);
}

static assay_status run(assay_call *call) {
    return cub_run(call, cub_argmax);
}

TARGET_PART(argmax) = {
    .name = "argmax",
    .attributes = "axes keepdims order strided",
    .open = cub_open,
    .supports = supports,
    .workspace_size = workspace_size,
    .run = run,
};
