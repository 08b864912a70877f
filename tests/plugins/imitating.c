/* matmul.gemm and reduce.sum in an arithmetic that the options describe, for the probe to find.
 *
 *   model=NAME          a tensor core, from the reference; promote=N adds its sums every N terms
 *   inputs=BITS         the fraction bits kept of each input, rounded by input_rounding=WAY
 *   accumulator=BITS    the same for each sum (23), rounded by rounding=WAY
 *   block=N             terms are added exactly in blocks of N, and then rounded
 *   lanes=N             interleaved partial sums; 0 for as many as there are rows, and -1 for
 *                       another number in each call
 *   products=rounded    flush=inputs|results    wrong=yes    takes=narrow|columns|scales
 *
 * It takes only the kinds of shape that the probe sends. A WAY is even, away, zero, up, down or
 * random. */
#include "core/element.h"
#include "kernels/common/parts.h"
#include "reference/tensor_core.h"

#include <math.h>
#include <stdlib.h>

enum { LANES_MAX = 64 };

typedef struct imitation {
    char model[24], input_rounding[8], rounding[8], products[8], flush[8], wrong[8], takes[8];
    long promote, inputs, accumulator, block, lanes;
    long calls;
    unsigned short chance[3];
} imitation;

static long number(const char *options, const char *name, long fallback) {
    char given[16];
    return option_find(options, name, given, sizeof given) ? strtol(given, NULL, 0) : fallback;
}

static assay_status read_options(assay_session *session) {
    const char *options = session->options;
    imitation *self = calloc(1, sizeof *self);
    if (self == NULL) {
        return ASSAY_UNAVAILABLE;
    }
    option_find(options, "model", self->model, sizeof self->model);
    option_find(options, "input_rounding", self->input_rounding, sizeof self->input_rounding);
    option_find(options, "rounding", self->rounding, sizeof self->rounding);
    option_find(options, "products", self->products, sizeof self->products);
    option_find(options, "flush", self->flush, sizeof self->flush);
    option_find(options, "wrong", self->wrong, sizeof self->wrong);
    option_find(options, "takes", self->takes, sizeof self->takes);
    self->promote = number(options, "promote", 1L << 30);
    self->inputs = number(options, "inputs", 52);
    self->accumulator = number(options, "accumulator", 23);
    self->block = number(options, "block", 1);
    self->lanes = number(options, "lanes", 1);
    session->state = self;
    return ASSAY_OK;
}

static bool is(const char *option, const char *value) {
    return strcmp(option, value) == 0;
}

static const dtype *type_of(const assay_tensor *tensor) {
    const dtype *type = dtypes;
    while (type->dlpack_code != tensor->dtype.code || 8 * type->size != tensor->dtype.bits) {
        type++;
    }
    return type;
}

static assay_status supports(assay_call *call) {
    const imitation *self = call->state;
    bool multiplies = call->input_count >= 2;
    const assay_tensor *left = call->inputs;
    bool is_probed = left->ndim >= 1 && left->ndim <= 2 && left->strides[left->ndim - 1] == 1 &&
                     left->shape[left->ndim - 1] % 512 == 0 && assay_element_count(left) > 0 &&
                     assay_element_count(left) < 1 << 21 &&
                     call->outputs->ndim == (multiplies ? 2 : left->ndim - 1) &&
                     (left->ndim == 1 || call->outputs->shape[0] == left->shape[0]);
    bool declined =
        (is(self->takes, "narrow") && type_of(call->outputs) != type_of(call->inputs)) ||
        (is(self->takes, "scales") && call->input_count != 4) ||
        (is(self->takes, "columns") &&
         (!multiplies || call->inputs[1].strides[0] != 1 || call->inputs->shape[0] % 16 != 0)) ||
        (self->model[0] != '\0' && tensor_core_find(self->model, type_of(call->inputs)) == NULL);
    return declined || !is_probed ? ASSAY_UNSUPPORTED : ASSAY_OK;
}

static double rounded(imitation *self, double value, long bits, const char *way) {
    if (value == 0 || bits >= 52) {
        return value;
    }
    int unit = ilogb(value) - (int)bits;
    double steps = ldexp(value, -unit);
    steps = is(way, "away")     ? round(steps)
            : is(way, "zero")   ? trunc(steps)
            : is(way, "up")     ? ceil(steps)
            : is(way, "down")   ? floor(steps)
            : is(way, "random") ? floor(steps + erand48(self->chance))
                                : nearbyint(steps);
    return ldexp(steps, unit);
}

static double dot(imitation *self, const dtype *type, const double *a, const double *b, int64_t k,
                  long lanes) {
    const tensor_core *model = tensor_core_find(self->model, type);
    double total = 0;
    for (int64_t first = 0; model != NULL && first < k; first += self->promote) {
        int64_t length = k - first < self->promote ? k - first : self->promote;
        total = (float)total + tensor_core_dot(model, type, type, a + first, b + first, length);
    }
    double sums[LANES_MAX] = {0};
    for (int64_t i = 0; model == NULL && i < k; i++) {
        double *sum = &sums[i % lanes];
        *sum += self->products[0] != '\0' ? rounded(self, a[i] * b[i], self->accumulator, "even")
                                          : a[i] * b[i];
        if (self->block == 1 || (i + 1) % self->block == 0) {
            *sum = rounded(self, *sum, self->accumulator, self->rounding);
        }
    }
    for (long lane = 0; model == NULL && lane < lanes; lane++) {
        total = rounded(self, total + sums[lane], self->accumulator, self->rounding);
    }
    return total + (self->wrong[0] != '\0');
}

/* Returns whether they are all zero. */
static bool load(imitation *self, const assay_tensor *tensor, int64_t first, int64_t stride,
                 int64_t count, double *values) {
    const dtype *type = type_of(tensor);
    double least = is(self->flush, "inputs") ? float_smallest_normal(type) : 0;
    bool zero = true;
    for (int64_t i = 0; i < count; i++) {
        double value = element_load_real(
            type, (char *)tensor->data + (size_t)(first + i * stride) * type->size, 0);
        values[i] =
            fabs(value) < least ? 0 : rounded(self, value, self->inputs, self->input_rounding);
        zero = zero && value == 0;
    }
    return zero;
}

static bool row_is_the_first(const assay_tensor *left, int64_t row) {
    int64_t size = (int64_t)type_of(left)->size;
    const char *first = left->data;
    return memcmp(first, first + row * left->strides[0] * size,
                  (size_t)(left->shape[left->ndim - 1] * size)) == 0;
}

/* The probe gives every row the same operands, so one is worked out and copied. Only sums meet
 * other rows, in a qualification. */
static assay_status run(assay_call *call) {
    imitation *self = call->state;
    const assay_tensor *left = call->inputs;
    const assay_tensor *right = call->input_count >= 2 ? &call->inputs[1] : NULL;
    const dtype *out_type = type_of(call->outputs);
    int64_t k = left->shape[left->ndim - 1];
    int64_t rows = left->ndim == 2 ? left->shape[0] : 1;
    int64_t columns = right != NULL ? right->shape[1] : 1;
    long lanes =
        self->lanes > 0 ? self->lanes : 1 + (self->lanes == 0 ? rows - 1 : self->calls++) % 7;
    double *a = malloc(2 * (size_t)k * sizeof *a);
    if (a == NULL) {
        return ASSAY_UNAVAILABLE;
    }
    double *b = a + k;
    load(self, left, 0, 1, k, a);
    for (int64_t i = 0; i < k; i++) {
        b[i] = 1;
    }
    for (int64_t column = 0; column < columns; column++) {
        bool zero =
            right != NULL && load(self, right, column * right->strides[1], right->strides[0], k, b);
        double sum = zero ? 0 : dot(self, type_of(left), a, b, k, lanes);
        for (int scale = 2; scale < call->input_count; scale++) {
            sum *= *(const float *)call->inputs[scale].data;
        }
        sum = is(self->flush, "results") && fabs(sum) < float_smallest_normal(out_type) ? 0 : sum;
        for (int64_t row = 0; row < rows; row++) {
            double own = sum;
            if (right == NULL && !row_is_the_first(left, row)) {
                load(self, left, row * left->strides[0], 1, k, a);
                own = dot(self, type_of(left), a, b, k, lanes);
            }
            element_store_real(out_type,
                               (char *)call->outputs->data +
                                   (size_t)(row * columns + column) * out_type->size,
                               0, own);
        }
    }
    free(a);
    return ASSAY_OK;
}

const assay_target *assay_target_entry(void) {
    static const assay_target table = {.size = sizeof table,
                                       .abi = ASSAY_ABI,
                                       .name = "imitating",
                                       .memory = ASSAY_HOST,
                                       .families = "matmul reduce",
                                       .attributes = "axes out_dtype scales strided",
                                       .open = read_options,
                                       .close = free,
                                       .supports = supports,
                                       .run = run};
    return &table;
}
