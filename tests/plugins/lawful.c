/* Reductions of dense vectors that differ from `cpu` in every way that a library may, and say so.
 *
 * Options: order=forward|backward|pairwise|kahan, accumulator=DTYPE, flush=yes, and
 * promise=NAME=VALUE to claim something more. NaN is ignored, the last tie wins, indices are i32,
 * sums of i8 are i64, sums start from -0, and a start is added after the sum has been rounded. */
#include "kernels/common/parts.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

typedef struct format {
    const char *name;
    int precision;
    int min_exponent;
    double limit;
} format;

static const format formats[] = {{"f16", 11, -13, 0x1p16},
                                 {"f32", 24, -125, 0x1p128},
                                 {"f64", 53, -1021, INFINITY},
                                 {"bf16", 8, -125, 0x1p128}};

typedef struct manner {
    char order[16];
    char accumulator[16];
    char flush[16];
    char promise[64];
} manner;

typedef struct lawful_job {
    const manner *how;
    const assay_tensor *input;
    const format *own;
    const format *accumulator;
    char op; /* the second letter of sum, product, min or max */
} lawful_job;

static double round_to(const lawful_job *work, const format *type, double value) {
    if (value == 0 || !isfinite(value)) {
        return value;
    }
    int exponent = ilogb(value) + 1;
    if (exponent < type->min_exponent && work->how->flush[0] != '\0') {
        return copysign(0, value);
    }
    exponent = exponent < type->min_exponent ? type->min_exponent : exponent;
    value = ldexp(rint(ldexp(value, type->precision - exponent)), exponent - type->precision);
    return fabs(value) < type->limit ? value : copysign(INFINITY, value);
}

static double from_half(uint16_t bits) {
    int field = bits >> 10 & 31;
    int fraction = bits & 1023;
    double size = field == 31 ? (fraction == 0 ? INFINITY : NAN)
                              : ldexp(field == 0 ? 2 * fraction : 1024 + fraction, field - 25);
    return bits >> 15 != 0 ? -size : size;
}

static uint16_t to_half(double value) {
    uint16_t bits = isnan(value) ? 0x7E00 : 0;
    for (int bit = 1 << 14; bit > 0 && !isnan(value); bit /= 2) {
        bits |= from_half(bits | bit) <= fabs(value) ? bit : 0;
    }
    return bits | (signbit(value) ? 0x8000 : 0);
}

static double load(const lawful_job *work, const void *data, int64_t index) {
    int bits = work->input->dtype.bits;
    double value = bits == 16   ? from_half(((const uint16_t *)data)[index])
                   : bits == 32 ? ((const float *)data)[index]
                                : ((const double *)data)[index];
    return work->how->flush[0] != '\0' ? round_to(work, work->own, value) : value;
}

static void store(const lawful_job *work, void *data, double value) {
    value = round_to(work, work->own, value);
    if (work->input->dtype.bits == 16) {
        *(uint16_t *)data = to_half(value);
    } else if (work->input->dtype.bits == 32) {
        *(float *)data = (float)value;
    } else {
        *(double *)data = value;
    }
}

static double combine(const lawful_job *work, const format *type, double left, double right) {
    if (work->op == 'i' || work->op == 'a') {
        return work->op == 'i' ? fmin(left, right) : fmax(left, right);
    }
    return round_to(work, type, work->op == 'u' ? left + right : left * right);
}

static double compensated_sum(const lawful_job *work, int64_t count) {
    const format *type = work->accumulator;
    double total = 0;
    double excess = 0;
    for (int64_t i = 0; i < count; i++) {
        double term = round_to(work, type, load(work, work->input->data, i) - excess);
        double next = round_to(work, type, total + term);
        excess = round_to(work, type, round_to(work, type, next - total) - term);
        total = next;
    }
    return total;
}

static double fold(const lawful_job *work, int64_t first, int64_t count) {
    const format *type = work->accumulator;
    if (work->op == 'u' && strcmp(work->how->order, "kahan") == 0) {
        return compensated_sum(work, count);
    }
    if (count > 2 && strcmp(work->how->order, "pairwise") == 0) {
        return combine(work, type, fold(work, first, count / 2),
                       fold(work, first + count / 2, count - count / 2));
    }
    bool backward = strcmp(work->how->order, "backward") == 0;
    double total = work->op == 'u' ? -0.0 : work->op == 'r' ? 1 : NAN;
    for (int64_t i = 0; i < count; i++) {
        double value = load(work, work->input->data, first + (backward ? count - 1 - i : i));
        total = combine(work, type, total, round_to(work, type, value));
    }
    return total;
}

static lawful_job job_of(const assay_call *call) {
    lawful_job work = {.how = call->state, .input = call->inputs, .op = operation_of(call)[1]};
    work.own = &formats[work.input->dtype.bits / 32];
    work.accumulator = work.own == formats ? &formats[1] : work.own;
    bool adds = assay_op_is(call, "reduce.sum") || assay_op_is(call, "reduce.product");
    for (size_t i = 0; adds && i < sizeof formats / sizeof formats[0]; i++) {
        if (strcmp(formats[i].name, work.how->accumulator) == 0) {
            work.accumulator = &formats[i];
        }
    }
    return work;
}

static bool sums_bytes(const assay_call *call) {
    return assay_op_is(call, "reduce.sum") && assay_dtype_is(call->inputs, ASSAY_INT, 8);
}

static assay_status supports(assay_call *call) {
    if (sums_bytes(call)) {
        return assay_promise(call, "output=i64");
    }
    int64_t count = assay_element_count(call->inputs);
    if (call->inputs->dtype.code != ASSAY_FLOAT || assay_op_is(call, "reduce.sum_exact")) {
        return ASSAY_UNSUPPORTED;
    }
    lawful_job work = job_of(call);
    if (strcmp(work.how->order, "pairwise") == 0) {
        assay_promise(call, "depth=%.0f", ceil(log2(fmax(1, (double)count))));
    }
    return assay_promise(
        call, "accumulator=%s subnormals=%s nan=ignore ties=last index=i32 empty=-1 %s",
        work.accumulator->name, work.how->flush[0] != '\0' ? "flush" : "keep", work.how->promise);
}

static int32_t find_index(const lawful_job *work, double sign) {
    int32_t best = -1;
    for (int32_t i = 0; i < assay_element_count(work->input); i++) {
        double value = sign * load(work, work->input->data, i);
        if (best < 0 ? !isnan(value) : value >= sign * load(work, work->input->data, best)) {
            best = i;
        }
    }
    return best;
}

static assay_status run(assay_call *call) {
    const assay_attribute *init = assay_attribute_find(call, "init");
    int64_t count = assay_element_count(call->inputs);
    if (sums_bytes(call)) {
        int64_t total = init != NULL ? *(const int64_t *)init->value : 0;
        for (int64_t i = 0; i < count; i++) {
            total += ((const int8_t *)call->inputs->data)[i];
        }
        *(int64_t *)call->outputs->data = total;
        return ASSAY_OK;
    }
    lawful_job work = job_of(call);
    if (call->op[0] == 'a') {
        *(int32_t *)call->outputs->data =
            find_index(&work, assay_op_is(call, "argmax.argmax") ? 1 : -1);
        return ASSAY_OK;
    }
    double total = round_to(&work, work.own, fold(&work, 0, count));
    store(&work, call->outputs->data,
          init != NULL ? combine(&work, work.own, total, load(&work, init->value, 0)) : total);
    return ASSAY_OK;
}

static assay_status open_with_options(assay_session *session) {
    manner *how = calloc(1, sizeof *how);
    if (how == NULL) {
        return ASSAY_UNAVAILABLE;
    }
    option_find(session->options, "order", how->order, sizeof how->order);
    option_find(session->options, "accumulator", how->accumulator, sizeof how->accumulator);
    option_find(session->options, "flush", how->flush, sizeof how->flush);
    option_find(session->options, "promise", how->promise, sizeof how->promise);
    session->state = how;
    return ASSAY_OK;
}

const assay_target *assay_target_entry(void) {
    static const assay_target table = {
        .size = sizeof table,
        .abi = ASSAY_ABI,
        .name = "lawful",
        .memory = ASSAY_HOST,
        .families = "reduce argmax",
        .attributes = "init",
        .open = open_with_options,
        .close = free,
        .supports = supports,
        .run = run,
    };
    return &table;
}
