#include "suites/families/matmul/product.h"

#include <string.h>

const matrix_keys keys_of_matrix[MATRIX_COUNT] = {
    {"m", "k", "a_layout", "a_pitch", "a_offset"},
    {"k", "n", "b_layout", "b_pitch", "b_offset"},
    {"m", "n", "out_layout", "out_pitch", "out_offset"},
};

const dtype *product_usual_output(const dtype *input) {
    return input->id == DTYPE_I8 ? &dtypes[DTYPE_I32]
           : dtype_is_fp8(input) ? &dtypes[DTYPE_F32]
                                 : input;
}

int64_t product_least_pitch(const test_case *subject, matrix_name which) {
    const matrix_keys *keys = &keys_of_matrix[which];
    int64_t length =
        case_count(subject, case_is(subject, keys->layout, "col") ? keys->rows : keys->columns);
    return length > 0 ? length : 1;
}

static stored_matrix matrix_of(const test_case *subject, matrix_name which, const dtype *type) {
    const matrix_keys *keys = &keys_of_matrix[which];
    int64_t rows = case_count(subject, keys->rows);
    int64_t columns = case_count(subject, keys->columns);
    stored_matrix matrix = {.by_columns = case_is(subject, keys->layout, "col"),
                            .pitch = case_has(subject, keys->pitch)
                                         ? case_count(subject, keys->pitch)
                                         : product_least_pitch(subject, which)};
    /* Adjacent runs of one element are one run the other way. */
    if (matrix.pitch == 1 && rows > 0 && columns > 0) {
        matrix.by_columns = !matrix.by_columns;
        matrix.pitch = matrix.by_columns ? rows : columns;
    }
    matrix.runs = matrix.by_columns ? columns : rows;
    matrix.run_length = matrix.by_columns ? rows : columns;
    if (__builtin_mul_overflow(matrix.runs, matrix.pitch, &matrix.batch_stride) ||
        __builtin_add_overflow(matrix.batch_stride, case_count(subject, "batch_gap"),
                               &matrix.batch_stride)) {
        matrix.batch_stride = INT64_MAX;
    }
    if (which != MATRIX_OUT && case_is(subject, "broadcast", which == MATRIX_A ? "a" : "b")) {
        matrix.batch_stride = 0;
    }
    int first = case_has(subject, "batch") ? 1 : 0;
    const int64_t shape[] = {case_count(subject, "batch"), rows, columns};
    view dense = view_dense(type, first + 2, shape + 1 - first);
    matrix.layout = dense;
    matrix.layout.strides[0] = matrix.batch_stride;
    matrix.layout.strides[first] = matrix.by_columns ? 1 : matrix.pitch;
    matrix.layout.strides[first + 1] = matrix.by_columns ? matrix.pitch : 1;
    /* A target that takes only dense tensors may pass on a stride that is never stepped along. */
    if (view_fits(&matrix.layout) && view_is_dense(&matrix.layout)) {
        matrix.layout = dense;
    }
    matrix.layout.misalignment = case_count(subject, keys->offset);
    return matrix;
}

static int place_among(const char *words, const char *word) {
    int place = 0;
    for (const char *at = words;
         strncmp(at, word, strlen(word)) != 0 || (at > words && at[-1] != ' '); at++) {
        place += *at == ' ';
    }
    return place;
}

matrix_product product_of(const test_case *subject) {
    const dtype *b_type = case_dtype(subject, "b_dtype");
    const dtype *out_type = case_dtype(subject, "out_dtype");
    return (matrix_product){
        .m = case_count(subject, "m"),
        .n = case_count(subject, "n"),
        .k = case_count(subject, "k"),
        .batch = case_has(subject, "batch") ? case_count(subject, "batch") : 1,
        .matrices = {matrix_of(subject, MATRIX_A, subject->type),
                     matrix_of(subject, MATRIX_B, b_type != NULL ? b_type : subject->type),
                     matrix_of(subject, MATRIX_OUT,
                               out_type != NULL ? out_type : product_usual_output(subject->type))},
        .alpha = case_real(subject, "alpha"),
        .beta = case_real(subject, "beta"),
        .scales = (scaling)place_among(SCALING_NAMES, case_text(subject, "scales")),
        .data = (product_data)place_among(PRODUCT_DATA_NAMES, case_text(subject, "data")),
    };
}
