#include "suites/families/probe/dots.h"

#include <math.h>
#include <string.h>

static void declare_product(dot_rig *rig) {
    trial *run = rig->run;
    view left = view_dense(rig->type, 2, (int64_t[]){rig->rows, rig->length});
    view right = view_dense(rig->type, 2, (int64_t[]){rig->length, rig->columns});
    view output = view_dense(rig->out_type, 2, (int64_t[]){rig->rows, rig->columns});
    if (rig->by_columns) {
        right.strides[0] = 1;
        right.strides[1] = rig->length;
    }
    run->begin(run, "matmul", "gemm");
    rig->left = run->declare(run, TENSOR_INPUT, &left, NULL);
    rig->right = run->declare(run, TENSOR_INPUT, &right, NULL);
    view scale = view_dense(&dtypes[DTYPE_F32], 2, (int64_t[]){1, 1});
    for (int i = 0; rig->scaled && i < 2; i++) {
        rig->scales[i] = run->declare(run, TENSOR_INPUT, &scale, NULL);
        run->set_text(run, "scales", "tensor");
    }
    rig->output = run->declare(run, TENSOR_OUTPUT, &output, NULL);
    if (rig->out_type != rig->type && !dtype_is_fp8(rig->type)) {
        run->set_text(run, "out_dtype", rig->out_type->name);
    }
}

static void declare_sum(dot_rig *rig) {
    trial *run = rig->run;
    bool batched = rig->rows > 1;
    const int64_t shape[] = {rig->rows, rig->length};
    view input = view_dense(rig->type, 1 + batched, shape + !batched);
    view output = view_dense(rig->out_type, batched, shape);
    run->begin(run, "reduce", "sum");
    rig->left = run->declare(run, TENSOR_INPUT, &input, NULL);
    rig->output = run->declare(run, TENSOR_OUTPUT, &output, NULL);
    if (batched) {
        run->set_integers(run, "axes", &(int64_t){1}, 1);
    }
}

static bool open_shape(dot_rig *rig, int64_t rows, int64_t length, int64_t columns) {
    trial *run = rig->run;
    rig->rows = rows;
    rig->length = length;
    rig->columns = rig->multiplies ? columns : 1;
    (rig->multiplies ? declare_product : declare_sum)(rig);
    if (!run->ask(run) || !run->allocate(run)) {
        return false;
    }
    for (int i = 0; rig->scaled && i < 2; i++) {
        if (!run->write(run, rig->scales[i], 0, 1, &(float){1})) {
            return false;
        }
    }
    rig->staged = run->scratch(run, length * rig->columns, rig->type->size);
    return rig->staged != NULL;
}

/* Takes a skip back, and says whether there was one. */
static bool forgive_skip(verdict *judged) {
    if (judged->result.status != RESULT_SKIP) {
        return false;
    }
    verdict_free(judged);
    return true;
}

bool dots_open(dot_rig *rig, int64_t rows, int64_t length, int64_t columns) {
    /* A 16-bit output may let a library keep partial sums in 16 bits, so f32 is tried first. Some
     * libraries take FP8 in one layout only, or only with scales. */
    bool widens = rig->multiplies && rig->type->size < 4;
    int attempts = widens ? 4 : rig->multiplies ? 2 : 1;
    for (int attempt = 0;; attempt++) {
        rig->by_columns = attempt % 2 == 1;
        rig->scaled = attempt >= 2 && dtype_is_fp8(rig->type);
        rig->out_type = widens && (attempt < 2 || rig->scaled) ? &dtypes[DTYPE_F32] : rig->type;
        if (open_shape(rig, rows, length, columns)) {
            return true;
        }
        if (attempt + 1 == attempts || !forgive_skip(rig->run->verdict)) {
            rig->broken = true;
            return false;
        }
    }
}

bool dots_reopen(dot_rig *rig, int64_t rows, int64_t length, int64_t columns) {
    if (rig->broken) {
        return false;
    }
    bool opened = open_shape(rig, rows, length, columns);
    rig->broken = !opened && !forgive_skip(rig->run->verdict);
    return opened;
}

void dots_fill(dot_rig *rig, const double *left, const double *right, int64_t columns) {
    trial *run = rig->run;
    size_t size = rig->type->size;
    for (int64_t i = 0; i < rig->length; i++) {
        element_store_real(rig->type, rig->staged + (size_t)i * size, 0, left[i]);
    }
    rig->broken = rig->broken || !run->repeat(run, rig->left, rig->staged, rig->length);
    if (rig->broken || !rig->multiplies) {
        return;
    }
    int64_t count = rig->length * rig->columns;
    memset(rig->staged, 0, (size_t)count * size);
    for (int64_t i = 0; i < rig->length * columns; i++) {
        int64_t place = rig->by_columns ? i : i % rig->length * rig->columns + i / rig->length;
        element_store_real(rig->type, rig->staged + (size_t)place * size, 0, right[i]);
    }
    rig->broken = !run->write(run, rig->right, 0, count, rig->staged);
}

void dots_call(dot_rig *rig) {
    rig->broken = rig->broken || !rig->run->call(rig->run);
}

double dots_result(dot_rig *rig, int64_t row, int64_t column) {
    element result;
    rig->broken = rig->broken ||
                  !rig->run->read(rig->run, rig->output, row * rig->columns + column, 1, &result);
    return rig->broken ? NAN : element_load_real(rig->out_type, &result, 0);
}
