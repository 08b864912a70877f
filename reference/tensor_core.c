#include "reference/tensor_core.h"

#include "core/text.h"
#include "reference/scalars.h"

#include <float.h>
#include <math.h>

enum {
    BLOCK_MAX = 32,
    TF32_FRACTION_BITS = 10,
    F32_LEAST_EXPONENT = -126,
    F32_GREATEST_EXPONENT = 127,
    /* Terms are never aligned to a lower exponent than this, however small they all are. */
    LEAST_ALIGNMENT = -133
};

static const tensor_core models[] = {
    {"hopper-mma", 2, 16, 25, 23, false},  {"hopper-mma", 4, 8, 25, 23, false},
    {"hopper-mma", 1, 32, 25, 23, true},   {"hopper-wgmma", 2, 16, 25, 23, false},
    {"hopper-wgmma", 4, 8, 25, 23, false}, {"hopper-wgmma", 1, 32, 13, 13, false},
};

/* A product or the running sum. A product is exact and is not normalised: its exponent is the sum
 * of its operands', so it may be up to four times 2^exponent. */
typedef struct core_term {
    double value;
    int exponent;
} core_term;

const tensor_core *tensor_core_find(const char *name, const dtype *input) {
    for (size_t i = 0; input->kind == KIND_FLOAT && i < sizeof models / sizeof *models; i++) {
        if (text_equal(models[i].name, name) && models[i].input_size == input->size) {
            return &models[i];
        }
    }
    return NULL;
}

bool tensor_core_verified(const char *architecture) {
    return text_equal(architecture, "sm_90");
}

/* As the format stores it: a subnormal has the exponent of the least normal number. */
static int stored_exponent(double value, int least) {
    int exponent = (int)((scalar){.real = value}.bits >> 52 & 0x7FF) - 1023;
    return exponent > least ? exponent : least;
}

static double cut_toward_zero(double value, int unit_exponent) {
    return (double)(int64_t)(value * real_power(-unit_exponent)) * real_power(unit_exponent);
}

static core_term operand_of(const dtype *type, double value) {
    int exponent = stored_exponent(value, type->min_exponent - 1);
    if (type->precision - 1 <= TF32_FRACTION_BITS) {
        return (core_term){value, exponent};
    }
    if (isfinite(value)) {
        return (core_term){cut_toward_zero(value, exponent - TF32_FRACTION_BITS), exponent};
    }
    /* The low bits are never read, so a NaN that has no others is an infinity. */
    scalar cut = {.real = value};
    cut.bits &= UINT64_MAX << (DBL_MANT_DIG - 1 - TF32_FRACTION_BITS);
    return (core_term){cut.real, exponent};
}

static float add_block(const tensor_core *model, float running, const core_term *products,
                       int count) {
    double plain = running;
    int top = running != 0 ? stored_exponent(running, F32_LEAST_EXPONENT) : LEAST_ALIGNMENT;
    for (int i = 0; i < count; i++) {
        plain += products[i].value;
        top = products[i].value != 0 && products[i].exponent > top ? products[i].exponent : top;
    }
    /* No finite product overflows a double, so infinities and NaNs have combined as IEEE says. */
    if (!isfinite(plain)) {
        return (float)plain;
    }
    double sum = cut_toward_zero(running, top - model->alignment_bits);
    for (int i = 0; i < count; i++) {
        sum += cut_toward_zero(products[i].value, top - model->alignment_bits);
    }
    int exponent = stored_exponent(sum, F32_LEAST_EXPONENT);
    if (exponent > F32_GREATEST_EXPONENT) {
        return sum > 0 ? INFINITY : -INFINITY;
    }
    return (float)cut_toward_zero(sum, exponent - model->result_bits);
}

/* Two f16 instructions take alternate pairs of the products, from a sum of zero, and an ordinary
 * addition joins their result to the running sum. */
static float add_through_f16(const tensor_core *model, float running, const core_term *products,
                             int count) {
    float sum = 0;
    for (int turn = 0; turn < 2; turn++) {
        core_term taken[BLOCK_MAX];
        int taken_count = 0;
        for (int i = 0; i < count; i++) {
            if (i / 2 % 2 == turn) {
                taken[taken_count++] = products[i];
            }
        }
        sum = add_block(model, sum, taken, taken_count);
    }
    return running + sum;
}

static bool all_vanish(const double *a, const double *b, int count) {
    int found = 0;
    for (int i = 0; i < count; i++) {
        found |= a[i] * b[i] != 0;
    }
    return found == 0;
}

float tensor_core_dot(const tensor_core *model, const dtype *a_type, const dtype *b_type,
                      const double *a, const double *b, int64_t k) {
    if (model->through_f16) {
        a_type = b_type = &dtypes[DTYPE_F16];
    }
    float running = 0;
    for (int64_t first = 0; first < k; first += model->block) {
        core_term products[BLOCK_MAX];
        int count = k - first < model->block ? (int)(k - first) : model->block;
        /* As most do in sparse data, and they leave the running sum as it is. */
        if (all_vanish(a + first, b + first, count)) {
            continue;
        }
        for (int i = 0; i < count; i++) {
            core_term left = operand_of(a_type, a[first + i]);
            core_term right = operand_of(b_type, b[first + i]);
            products[i] = (core_term){left.value * right.value, left.exponent + right.exponent};
        }
        running = model->through_f16 ? add_through_f16(model, running, products, count)
                                     : add_block(model, running, products, count);
    }
    return running;
}
