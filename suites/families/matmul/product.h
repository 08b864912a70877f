/* A case of matmul.gemm in numbers: out = alpha * (a @ b) + beta * out. */
#ifndef SUITES_FAMILIES_MATMUL_PRODUCT_H
#define SUITES_FAMILIES_MATMUL_PRODUCT_H

#include "suites/case.h"

/* How much of k, and of n, one block scale covers. */
enum { SCALE_BLOCK = 128 };

#define SCALING_NAMES "none tensor row block"
typedef enum scaling { SCALES_NONE, SCALES_TENSOR, SCALES_ROW, SCALES_BLOCK } scaling;

#define PRODUCT_DATA_NAMES "exact ones nan subnormal sparse normal patterns"
typedef enum product_data {
    PRODUCT_EXACT,
    PRODUCT_ONES,
    PRODUCT_NAN,
    PRODUCT_SUBNORMAL,
    PRODUCT_SPARSE,
    PRODUCT_NORMAL,
    PRODUCT_PATTERNS
} product_data;

typedef enum matrix_name { MATRIX_A, MATRIX_B, MATRIX_OUT, MATRIX_COUNT } matrix_name;

typedef struct matrix_keys {
    const char *rows;
    const char *columns;
    const char *layout;
    const char *pitch;
    const char *offset;
} matrix_keys;

extern const matrix_keys keys_of_matrix[MATRIX_COUNT];

/* A run is a row of a row-major matrix, or a column of a column-major one. */
typedef struct stored_matrix {
    view layout;
    bool by_columns;
    int64_t runs;
    int64_t run_length;
    int64_t pitch;
    int64_t batch_stride; /* 0 if one matrix serves the whole batch */
} stored_matrix;

typedef struct matrix_product {
    int64_t m;
    int64_t n;
    int64_t k;
    int64_t batch;
    stored_matrix matrices[MATRIX_COUNT];
    double alpha;
    double beta;
    scaling scales;
    product_data data;
} matrix_product;

/* The views may be too large for view_fits. */
matrix_product product_of(const test_case *subject);

/* The output's dtype unless the case has `out_dtype`. */
const dtype *product_usual_output(const dtype *input);

/* The least pitch that a matrix can have in its layout. */
int64_t product_least_pitch(const test_case *subject, matrix_name which);

static inline const dtype *product_type(const matrix_product *product, matrix_name which) {
    return product->matrices[which].layout.type;
}

/* Whether the operands are whole multiples of one unit, so that their sums can be exact. */
static inline bool product_is_whole(const matrix_product *product) {
    return product->data < PRODUCT_SPARSE;
}

/* Whether the output is a @ b and no more. */
static inline bool product_is_plain(const matrix_product *product) {
    return product->alpha == 1 && product->beta == 0 && product->scales == SCALES_NONE;
}

#endif
