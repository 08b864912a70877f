/* Each rule of the model, on terms whose result can be worked out by hand. */
#include "reference/scalars.h"
#include "reference/tensor_core.h"

#include "tests/unit/check.h"

#include <math.h>

enum { LENGTH = 64 };

typedef struct worked_dot {
    const char *rule;
    dtype_id type;
    double want;
    struct {
        int place;
        double a, b;
    } terms[5]; /* in rising places; all others are zero */
} worked_dot;

// clang-format off
static const worked_dot by_both[] = {
    {"terms keep 25 bits", DTYPE_F16, 0x1p-25, {{0, 1, 1}, {1, -1, 1}, {2, 0x1p-12, 0x1p-13}}},
    {"and no more", DTYPE_F16, 0, {{0, 1, 1}, {1, -1, 1}, {2, 0x1p-13, 0x1p-13}}},
    {"terms are cut toward zero", DTYPE_BF16, 1, {{0, 1, 1}, {1, -0x1.8p-26, 1}}},
    {"the sum is cut toward zero", DTYPE_BF16, 1 - 0x1p-24, {{0, 1, 1}, {1, -0x1p-25, 1}}},
    {"the sum keeps 23 bits", DTYPE_BF16, -1 - 0x1p-23, {{0, -1, 1}, {1, -0x1.cp-23, 1}}},
    {"a product is not normalised", DTYPE_BF16, 0x1p-25, {{0, 1.5, 1.5}, {1, -1.5, 1.5}, {2, 0x1p-25, 1}}},
    {"unlike an operand", DTYPE_BF16, 0, {{0, 2.25, 1}, {1, -2.25, 1}, {2, 0x1p-25, 1}}},
    {"the running sum is aligned too", DTYPE_BF16, 0, {{0, 0x1p-26, 1}, {16, 1, 1}, {17, -1, 1}}},
    {"and sets the alignment", DTYPE_BF16, 1, {{0, 1, 1}, {16, -0x1p-26, 1}}},
    {"a block has 16 terms", DTYPE_BF16, 0x1p-41, {{0, 1, 1}, {1, -1, 1}, {15, 0x1p-40, 1}, {16, 0x1p-41, 1}}},
    {"or 8 of TF32", DTYPE_F32, 0x1p-41, {{0, 1, 1}, {1, -1, 1}, {7, 0x1p-40, 1}, {8, 0x1p-41, 1}}},
    {"f32 is cut to TF32", DTYPE_F32, -1 - 0x1p-10, {{0, -1 - 0x1.fp-10, 1 + 0x1.fp-11}}},
    {"at the same bit if subnormal", DTYPE_F32, 0x1p-36, {{0, 0x1.8p-136, 0x1p100}}},

    {"a subnormal has the least normal exponent", DTYPE_F16, 0x1p-24 + 0x1p-39, {{0, 0x1p-24, 1}, {1, 0x1.8p-19, 0x1p-20}}},
    {"a zero product has no exponent", DTYPE_BF16, 0x1p-100, {{0, 0, 0x1p127}, {1, 0x1p-100, 1}}},
    {"subnormal results are cut", DTYPE_BF16, 0x1p-149, {{0, 0x1.fp-75, 0x1p-74}}},
    {"tiny terms keep 2^-158", DTYPE_BF16, 0x1p-149, {{0, 0x1p-74, 0x1p-74}, {1, -0x1p-79, 0x1p-79}}},
    {"and no less", DTYPE_BF16, 0x1p-148, {{0, 0x1p-74, 0x1p-74}, {1, -0x1p-79, 0x1p-80}}},
    {"underflow gives +0", DTYPE_BF16, 0, {{63, -0x1p-75, 0x1p-75}}},

    {"overflow gives infinity", DTYPE_BF16, -INFINITY, {{0, 0x1p127, -2}}},
    {"but not inside a block", DTYPE_BF16, 0x1p127, {{0, 0x1p127, 8}, {1, 0x1p127, -7}}},
    {"and is never undone", DTYPE_BF16, INFINITY, {{0, 0x1p127, 8}, {16, 0x1p127, -7}}},
    {"an infinity outweighs any product", DTYPE_BF16, -INFINITY, {{0, 0x1p127, 0x1p127}, {1, INFINITY, -1}}},
    {"infinities do not cancel", DTYPE_E5M2, NAN, {{0, INFINITY, 1}, {40, INFINITY, -1}}},
    {"infinity times zero", DTYPE_F16, NAN, {{0, INFINITY, 0}}},
    {"NaN times zero", DTYPE_F32, NAN, {{0, 0, NAN}}},
};

static const worked_dot by_wgmma[] = {
    {"terms keep 13 bits", DTYPE_E4M3, 0x1p-13, {{0, 1, 1}, {1, -1, 1}, {2, 0x1.8p-6, 0x1p-7}}},
    {"and so does the sum", DTYPE_E4M3, 2, {{0, 1, 1}, {1, 1, 1}, {2, 0x1p-6, 0x1p-7}}},
    {"a block has 32 terms", DTYPE_E5M2, 0x1p-21, {{0, 1, 1}, {1, -1, 1}, {31, 0x1p-10, 0x1p-10}, {32, 0x1p-10, 0x1p-11}}},
};

static const worked_dot by_mma[] = {
    {"terms keep 25 bits", DTYPE_E5M2, 0x1p-25, {{0, 1, 1}, {1, -1, 1}, {4, 0x1.8p-12, 0x1p-13}}},
    {"every other pair is added later", DTYPE_E5M2, 0x1p-28, {{0, 1, 1}, {1, -1, 1}, {2, 0x1p-14, 0x1p-14}}},
    {"blocks are joined to nearest", DTYPE_E4M3, 0x1p16 + 0x1p-7, {{0, 256, 256}, {32, 0x1p-9, 3}}},
};
// clang-format on

static void check_dots(const char *name, const worked_dot *dots, size_t count) {
    for (const worked_dot *dot = dots; dot < dots + count; dot++) {
        double a[LENGTH] = {0};
        double b[LENGTH] = {0};
        for (int i = 0; i == 0 || dot->terms[i].place > 0; i++) {
            a[dot->terms[i].place] = dot->terms[i].a;
            b[dot->terms[i].place] = dot->terms[i].b;
        }
        const dtype *type = &dtypes[dot->type];
        scalar got = {.real =
                          tensor_core_dot(tensor_core_find(name, type), type, type, a, b, LENGTH)};
        if (isnan(dot->want) ? !isnan(got.real) : got.bits != (scalar){.real = dot->want}.bits) {
            fail_msg("%s, %s: got %a, want %a", name, dot->rule, got.real, dot->want);
        }
    }
}

static void the_instructions_agree_on_16_bits_and_tf32(void **state) {
    (void)state;
    check_dots("hopper-mma", by_both, sizeof by_both / sizeof *by_both);
    check_dots("hopper-wgmma", by_both, sizeof by_both / sizeof *by_both);
}

static void they_differ_on_fp8(void **state) {
    (void)state;
    check_dots("hopper-mma", by_mma, sizeof by_mma / sizeof *by_mma);
    check_dots("hopper-wgmma", by_wgmma, sizeof by_wgmma / sizeof *by_wgmma);
}

static void a_nan_that_tf32_cuts_off_is_an_infinity(void **state) {
    (void)state;
    const dtype *type = &dtypes[DTYPE_F32];
    const tensor_core *model = tensor_core_find("hopper-mma", type);
    scalar lost = {.bits = UINT64_C(0xFFF0020000000000)};
    scalar kept = {.bits = UINT64_C(0xFFF0040000000000)};
    assert_true(tensor_core_dot(model, type, type, &lost.real, &(double){1}, 1) == -INFINITY);
    assert_true(isnan(tensor_core_dot(model, type, type, &kept.real, &(double){1}, 1)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_instructions_agree_on_16_bits_and_tf32),
        cmocka_unit_test(they_differ_on_fp8),
        cmocka_unit_test(a_nan_that_tf32_cuts_off_is_an_infinity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
