#include "suites/engines/fold/fold.h"

#include "reference/wide_vectors.h"

WIDE_VECTORS static uint64_t wrap(fold_op op, uint64_t total, const scalar *values, int count) {
    if (op == FOLD_SUM) {
#pragma omp simd reduction(+ : total)
        for (int i = 0; i < count; i++) {
            total += values[i].bits;
        }
    } else if (op == FOLD_PRODUCT) {
        for (int i = 0; i < count; i++) {
            total *= values[i].bits;
        }
    } else {
#pragma omp simd reduction(^ : total)
        for (int i = 0; i < count; i++) {
            total ^= values[i].bits;
        }
    }
    return total;
}

void fold_start(fold *truth, fold_op op, const dtype *type) {
    truth->op = op;
    truth->type = type;
    if (fold_op_selects(op)) {
        truth->best = extreme_start(type, op == FOLD_MIN);
    } else if (dtype_is_integer(type)) {
        truth->wrapped = op == FOLD_PRODUCT;
    } else if (op == FOLD_PRODUCT) {
        long_product_start(&truth->product);
    } else {
        exact_sum_start(&truth->sums[0]);
        exact_sum_start(&truth->sums[1]);
    }
}

void fold_end(fold *truth) {
    if (truth->op == FOLD_PRODUCT && !dtype_is_integer(truth->type)) {
        long_product_end(&truth->product);
    }
}

void fold_add(fold *truth, const scalar *real, const scalar *imaginary, int count,
              int64_t first_index) {
    bool is_complex = truth->type->kind == KIND_COMPLEX;
    if (fold_op_selects(truth->op)) {
        extreme_add(&truth->best, real, count, first_index);
    } else if (dtype_is_integer(truth->type)) {
        truth->wrapped = wrap(truth->op, truth->wrapped, real, count);
    } else if (truth->op == FOLD_PRODUCT) {
        long_product_add(&truth->product, real, is_complex ? imaginary : NULL, count);
    } else {
        exact_sum_add(&truth->sums[0], real, count);
        if (is_complex) {
            exact_sum_add(&truth->sums[1], imaginary, count);
        }
    }
}

void fold_merge(fold *truth, const fold *other) {
    if (fold_op_selects(truth->op)) {
        extreme_merge(&truth->best, &other->best);
    } else if (dtype_is_integer(truth->type)) {
        truth->wrapped = wrap(truth->op, truth->wrapped, &(scalar){.bits = other->wrapped}, 1);
    } else if (truth->op == FOLD_PRODUCT) {
        long_product_merge(&truth->product, &other->product);
    } else {
        for (int part = 0; part < dtype_parts(truth->type); part++) {
            exact_sum_merge(&truth->sums[part], &other->sums[part]);
        }
    }
}
