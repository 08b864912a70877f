/* argmax and argmin by NumPy's rules: the first of equals wins, and a NaN beats every number. */
#include "kernels/common/parts.h"
#include "kernels/reference/cpu/rows/rows.h"

#include <math.h>

typedef struct argmax_job {
    rows all;
    uint64_t flip; /* all ones for argmin */
} argmax_job;

typedef struct ranked_index {
    uint64_t rank;
    int64_t index;
} ranked_index;

/* Maps values to unsigned numbers so that the winner's is the greatest. */
static inline uint64_t rank_of(lane value, int code, uint64_t flip) {
    const uint64_t sign = UINT64_C(1) << 63;
    if (code == ASSAY_INT || code == ASSAY_UINT) {
        return value.bits ^ (code == ASSAY_INT ? sign : 0) ^ flip;
    }
    /* Adding +0 turns -0 into +0. */
    uint64_t bits = (lane){.real = value.real + 0.0}.bits;
    uint64_t ordered = bits ^ ((uint64_t)((int64_t)bits >> 63) | sign);
    return isnan(value.real) ? UINT64_MAX : ordered ^ flip;
}

static ranked_index scan(const argmax_job *work, const void *start, int64_t first, int64_t end) {
    int code = work->all.input->dtype.code;
    ranked_index best = {.index = first};
    lane values[ROWS_BATCH];
    for (int64_t at = first; at < end; at += ROWS_BATCH) {
        int count = end - at < ROWS_BATCH ? (int)(end - at) : ROWS_BATCH;
        rows_load(&work->all, start, at, count, 0, values);
        for (int i = 0; i < count; i++) {
            uint64_t rank = rank_of(values[i], code, work->flip);
            if (rank > best.rank) {
                best = (ranked_index){.rank = rank, .index = at + i};
            }
        }
    }
    return best;
}

static ranked_index search(const argmax_job *work, const void *start, int64_t first, int64_t end) {
    if (end - first <= ROWS_TASK) {
        return scan(work, start, first, end);
    }
    int64_t middle = first + (end - first) / 2;
    ranked_index left = {0};
#pragma omp task shared(left)
    left = search(work, start, first, middle);
    ranked_index right = search(work, start, middle, end);
#pragma omp taskwait
    return right.rank > left.rank ? right : left;
}

static void search_row(const void *context, int64_t row) {
    const argmax_job *work = context;
    ranked_index best = search(work, rows_input(&work->all, row), 0, work->all.length);
    memcpy(rows_output(&work->all, row), &best.index, sizeof best.index);
}

static assay_status supports(assay_call *call) {
    bool known = assay_op_is(call, "argmax.argmax") || assay_op_is(call, "argmax.argmin");
    if (!known || call->inputs->dtype.code == ASSAY_COMPLEX || call->inputs->ndim > ROWS_RANK_MAX) {
        return ASSAY_UNSUPPORTED;
    }
    if (rows_of(call).length == 0) {
        return assay_explain(call, ASSAY_REFUSED, "an empty row has no extreme");
    }
    return assay_promise(call, "deterministic=yes ties=first nan=propagate");
}

static assay_status run(assay_call *call) {
    argmax_job work = {.all = rows_of(call),
                       .flip = assay_op_is(call, "argmax.argmin") ? UINT64_MAX : 0};
    rows_each(&work.all, search_row, &work);
    return ASSAY_OK;
}

TARGET_PART(argmax) = {
    .name = "argmax",
    .attributes = "axes keepdims order strided",
    .supports = supports,
    .run = run,
};
