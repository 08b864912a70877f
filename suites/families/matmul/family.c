/* Matrix products. */
#include "suites/case.h"

#include "core/memory.h"
#include "core/text.h"
#include "reference/formula/evaluator.h"
#include "reference/tensor_core.h"
#include "suites/families/matmul/check.h"
#include "suites/families/matmul/drawing.h"
#include "suites/families/matmul/product.h"

#include <inttypes.h>
#include <math.h>

enum { SHAPES_MOST = 10000000, WHOLE_FACTOR_MOST = 1024 };

static const table_key keys[] = {
    {"batch", KEY_COUNT, NULL, NULL, "a leading axis of this extent on all three matrices"},
    {"m", KEY_COUNT, NULL, NULL, "rows of a and of the output"},
    {"n", KEY_COUNT, NULL, NULL, "columns of b and of the output"},
    {"k", KEY_COUNT, NULL, NULL, "columns of a and rows of b"},
    {"b_dtype", KEY_DTYPE, NULL, NULL, "the other FP8 format, for b"},
    {"out_dtype", KEY_DTYPE, NULL, NULL, "f32 for 16-bit operands; f16 or bf16 for FP8"},
    {"a_layout", KEY_WORD, "row", "row col", "row-major or column-major"},
    {"b_layout", KEY_WORD, "row", "row col", "the same for b"},
    {"out_layout", KEY_WORD, "row", "row col", "the same for the output"},
    {"a_pitch", KEY_COUNT, NULL, NULL, "elements from one row of a to the next, or one column"},
    {"b_pitch", KEY_COUNT, NULL, NULL, "the same for b"},
    {"out_pitch", KEY_COUNT, NULL, NULL, "the same for the output"},
    {"a_offset", KEY_COUNT, "0", NULL, "elements from an aligned address to a"},
    {"b_offset", KEY_COUNT, "0", NULL, "the same for b"},
    {"out_offset", KEY_COUNT, "0", NULL, "the same for the output"},
    {"batch_gap", KEY_COUNT, "0", NULL, "elements between the matrices of a batch"},
    {"broadcast", KEY_WORD, "none", "none a b", "the operand that is one matrix for a whole batch"},
    {"alpha", KEY_REAL, "1", NULL, "multiplies the product"},
    {"beta", KEY_REAL, "0", NULL, "multiplies what the output held, which 0 must ignore"},
    {"scales", KEY_WORD, "none", SCALING_NAMES, "how much of an FP8 operand one scale covers"},
    {"data", KEY_WORD, "exact", PRODUCT_DATA_NAMES, "what the operands hold"},
    {"shapes", KEY_COUNT, NULL, NULL, "in place of all these keys: so many random products"},
    {0},
};

static const promise_key promises[] = {
    {"working", KEY_WORD, WORKING_NAMES},
    {"accumulator", KEY_DTYPE, NULL},
    {"model", KEY_WORD, TENSOR_CORE_NAMES},
    {0},
};

static bool settle_dtypes(test_case *subject, problem *why) {
    const dtype *type = subject->type;
    if (dtype_is_integer(type) && type->id != DTYPE_I8) {
        return problem_with_key(why, "dtype", "the only integer operands are i8, not %s",
                                type->name);
    }
    if (case_dtype(subject, "b_dtype") == type) {
        case_unset(subject, "b_dtype");
    }
    if (case_dtype(subject, "out_dtype") == product_usual_output(type)) {
        case_unset(subject, "out_dtype");
    }
    const dtype *b = case_dtype(subject, "b_dtype");
    if (b != NULL && !(dtype_is_fp8(type) && dtype_is_fp8(b))) {
        return problem_with_key(why, "b_dtype", "only FP8 operands may differ in dtype");
    }
    const dtype *out = case_dtype(subject, "out_dtype");
    const char *others = dtype_is_fp8(type) ? "f16 bf16" : type->size == 2 ? "f32" : "";
    if (out != NULL && !text_has_word(others, out->name)) {
        return problem_with_key(why, "out_dtype", "a product of %s has no output of %s", type->name,
                                out->name);
    }
    return dtype_is_fp8(type) || !case_has(subject, "scales") ||
           problem_with_key(why, "scales", "only FP8 operands have scales");
}

static bool settle_layouts(test_case *subject, problem *why) {
    for (matrix_name which = MATRIX_A; which < MATRIX_COUNT; which++) {
        const char *key = keys_of_matrix[which].pitch;
        int64_t least = product_least_pitch(subject, which);
        if (case_has(subject, key) && case_count(subject, key) < least) {
            return problem_with_key(why, key, "%s must be at least %" PRId64, key, least);
        }
        if (case_count(subject, key) == least) {
            case_unset(subject, key);
        }
    }
    return case_has(subject, "batch") ||
           !(case_has(subject, "batch_gap") || case_has(subject, "broadcast")) ||
           problem_with_key(why, case_has(subject, "broadcast") ? "broadcast" : "batch_gap",
                            "batch_gap and broadcast need `batch`");
}

static bool settle_factor(test_case *subject, const char *key, problem *why) {
    double size = fabs(case_real(subject, key));
    if (dtype_is_integer(subject->type) && !(size == floor(size) && size <= WHOLE_FACTOR_MOST)) {
        return problem_with_key(why, key, "for i8, %s is a whole number of size at most %d", key,
                                WHOLE_FACTOR_MOST);
    }
    if (size == 0) {
        case_set(subject, key, "0");
    }
    return size == 0 || (size >= 0x1p-32 && size <= 0x1p32) ||
           problem_with_key(why, key, "%s is 0, or of a size from 2^-32 to 2^32", key);
}

static bool settle_data(const matrix_product *product, problem *why) {
    product_data data = product->data;
    if (dtype_is_integer(product_type(product, MATRIX_A))) {
        if (data > PRODUCT_ONES) {
            return problem_with_key(why, "data", "the data for i8 is exact or ones");
        }
        return fabs(product->alpha) * (double)product->k < 0x1p30 ||
               problem_with_key(why, "k", "so long a sum of i8 could overflow its i32");
    }
    if ((data == PRODUCT_SUBNORMAL || data == PRODUCT_PATTERNS) && !product_is_plain(product)) {
        return problem_with_key(why, "data", "this data takes no alpha, beta or scales");
    }
    return data != PRODUCT_NAN || product->alpha != 0 ||
           problem_with_key(why, "data", "libraries differ on whether an alpha of 0 ignores NaN");
}

static settlement settle_slice(test_case *subject, problem *why) {
    for (const table_key *key = keys; key[1].name != NULL; key++) {
        if (case_has(subject, key->name)) {
            problem_with_key(why, key->name, "`shapes` draws %s itself", key->name);
            return CASE_BAD;
        }
    }
    if (case_count(subject, "shapes") < 1 || case_count(subject, "shapes") > SHAPES_MOST) {
        problem_with_key(why, "shapes", "shapes is from 1 to %d", SHAPES_MOST);
        return CASE_BAD;
    }
    return CASE_SETTLED;
}

static settlement settle(test_case *subject, problem *why) {
    if (!settle_dtypes(subject, why)) {
        return CASE_UNDEFINED;
    }
    if (case_has(subject, "shapes")) {
        return settle_slice(subject, why);
    }
    if (!case_has(subject, "m") || !case_has(subject, "n") || !case_has(subject, "k")) {
        problem_set(why, "a product needs m, n and k");
        return CASE_BAD;
    }
    if (!settle_layouts(subject, why) || !settle_factor(subject, "alpha", why) ||
        !settle_factor(subject, "beta", why)) {
        return CASE_UNDEFINED;
    }
    matrix_product product = product_of(subject);
    return settle_data(&product, why) ? CASE_SETTLED : CASE_UNDEFINED;
}

static double cost(const test_case *subject) {
    if (case_has(subject, "shapes")) {
        return 1e-3 * (double)case_count(subject, "shapes");
    }
    matrix_product product = product_of(subject);
    double outputs = (double)product.batch * (double)product.m * (double)product.n;
    double operands =
        (double)product.batch * (double)product.k * ((double)product.m + (double)product.n);
    /* The last term is next to nothing on a GPU, and lets a CPU finish within the timeout. */
    return 2e-3 + 1e-8 * outputs + 1e-9 * operands + 3e-11 * outputs * (double)product.k;
}

static void check(const test_case *subject, trial *run) {
    (case_has(subject, "shapes") ? product_check_drawn : product_check)(subject, run);
}

/* Changes a key, and keeps the gap between the runs of each matrix. */
static void change_shape(test_case *copy, const char *key, int64_t extent) {
    int64_t gaps[MATRIX_COUNT];
    for (matrix_name which = MATRIX_A; which < MATRIX_COUNT; which++) {
        gaps[which] =
            case_count(copy, keys_of_matrix[which].pitch) - product_least_pitch(copy, which);
    }
    if (extent > 0) {
        case_set(copy, key, "%" PRId64, extent);
    } else {
        case_unset(copy, key);
    }
    for (matrix_name which = MATRIX_A; which < MATRIX_COUNT; which++) {
        if (case_has(copy, keys_of_matrix[which].pitch)) {
            case_set(copy, keys_of_matrix[which].pitch, "%" PRId64,
                     product_least_pitch(copy, which) + gaps[which]);
        }
    }
}

/* A variant that is the case itself, or that does not settle, is passed over by the caller. */
static bool shrink(test_case *copy, uint64_t seed, int attempt) {
    (void)seed;
    enum { EXTENTS = 4, OPTIONS = COUNT_OF(keys) - 2 };
    if (case_has(copy, "shapes")) {
        return false;
    }
    if (attempt < OPTIONS) {
        /* Last to first, so that `batch` goes after the keys that need it. */
        const char *key = keys[OPTIONS - 1 - attempt].name;
        if (!text_equal(key, "data")) {
            change_shape(copy, key, 0);
        } else {
            case_set(copy, key, "ones");
        }
        return true;
    }
    attempt -= OPTIONS;
    const char *key = keys[attempt % EXTENTS].name;
    int64_t size = case_count(copy, key);
    /* Several of these keep an extent's alignment or its remainder, on which a fault may rest. */
    const int64_t sizes[] = {
        1,        8,           size % 64, size / 16, size / 128 * 64 + size % 64,
        size / 2, size - 1024, size - 64, size - 8,  size - 1};
    if ((size_t)attempt / EXTENTS >= COUNT_OF(sizes)) {
        return false;
    }
    if (sizes[attempt / EXTENTS] >= 1 && sizes[attempt / EXTENTS] < size) {
        change_shape(copy, key, sizes[attempt / EXTENTS]);
    }
    return true;
}

const family family_matmul = {
    .name = "matmul",
    .summary = "matrix products, from FP8 and i8 to c128",
    .operations = "gemm",
    .keys = keys,
    .promises = promises,
    .settle = settle,
    .cost = cost,
    .check = check,
    .shrink = shrink,
    .draw = product_draw,
};
