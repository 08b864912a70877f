#include "kernels/cpu/reduce/tree.h"

#include <math.h>

/* Four chains of additions run at once. */
static double add_reals(const lane *values, int count) {
    double sums[4] = {0};
    int i = 0;
    for (; i + 4 <= count; i += 4) {
        for (int chain = 0; chain < 4; chain++) {
            sums[chain] += values[i + chain].real;
        }
    }
    for (; i < count; i++) {
        sums[i % 4] += values[i].real;
    }
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

static partial sum_reals(partial total, const lane *real, const lane *imaginary, int count) {
    total.part[0].real += add_reals(real, count);
    total.part[1].real += imaginary != NULL ? add_reals(imaginary, count) : 0;
    return total;
}

static partial multiply_reals(partial total, const lane *real, const lane *imaginary, int count) {
    for (int i = 0; i < count; i++) {
        partial old = total;
        total.part[0].real *= real[i].real;
        if (imaginary != NULL) {
            total.part[0].real -= old.part[1].real * imaginary[i].real;
            total.part[1].real =
                old.part[0].real * imaginary[i].real + old.part[1].real * real[i].real;
        }
    }
    return total;
}

__attribute__((always_inline)) static inline partial
fold_with(lane (*step)(lane, lane), partial total, const lane *values, int count) {
    for (int i = 0; i < count; i++) {
        total.part[0] = step(total.part[0], values[i]);
    }
    return total;
}

/* Defines a combiner from an expression in the lanes `total` and `value`. */
#define COMBINER(name, expression)                                                                 \
    static lane name##_step(lane total, lane value) {                                              \
        return (expression);                                                                       \
    }                                                                                              \
    static partial name(partial total, const lane *real, const lane *imaginary, int count) {       \
        (void)imaginary;                                                                           \
        return fold_with(name##_step, total, real, count);                                         \
    }

COMBINER(sum_words, (lane){.bits = total.bits + value.bits})
COMBINER(multiply_words, (lane){.bits = total.bits * value.bits})
COMBINER(xor_words, (lane){.bits = total.bits ^ value.bits})
COMBINER(min_unsigned, value.bits < total.bits ? value : total)
COMBINER(max_unsigned, value.bits > total.bits ? value : total)
COMBINER(min_signed, (int64_t)value.bits < (int64_t)total.bits ? value : total)
COMBINER(max_signed, (int64_t)value.bits > (int64_t)total.bits ? value : total)
COMBINER(min_reals, value.real < total.real || isnan(value.real) ? value : total)
COMBINER(max_reals, value.real > total.real || isnan(value.real) ? value : total)

operation operation_find(const char *name, assay_dtype type) {
    enum { SIGNED = 1, UNSIGNED = 2, REAL = 4, COMPLEX = 8 };
    static const struct {
        const char *name;
        int kinds;
        combiner *combine;
        lane identity;
    } operations[] = {
        {"sum", SIGNED | UNSIGNED, sum_words, {.bits = 0}},
        {"sum", REAL | COMPLEX, sum_reals, {.real = 0}},
        {"product", SIGNED | UNSIGNED, multiply_words, {.bits = 1}},
        {"product", REAL | COMPLEX, multiply_reals, {.real = 1}},
        {"xor", SIGNED | UNSIGNED, xor_words, {.bits = 0}},
        {"min", SIGNED, min_signed, {.bits = INT64_MAX}},
        {"min", UNSIGNED, min_unsigned, {.bits = UINT64_MAX}},
        {"min", REAL, min_reals, {.real = INFINITY}},
        {"max", SIGNED, max_signed, {.bits = (uint64_t)INT64_MIN}},
        {"max", UNSIGNED, max_unsigned, {.bits = 0}},
        {"max", REAL, max_reals, {.real = -INFINITY}},
    };
    int kind = type.code == ASSAY_INT       ? SIGNED
               : type.code == ASSAY_UINT    ? UNSIGNED
               : type.code == ASSAY_COMPLEX ? COMPLEX
                                            : REAL;
    for (size_t i = 0; i < sizeof operations / sizeof operations[0]; i++) {
        if ((operations[i].kinds & kind) != 0 && strcmp(operations[i].name, name) == 0) {
            return (operation){operations[i].combine, {{operations[i].identity}}};
        }
    }
    return (operation){0};
}

static partial reduce_batch(const rows *all, const operation *op, const void *start, int64_t first,
                            int count) {
    lane values[2][ROWS_BATCH];
    int parts = lanes_per_element(all->input->dtype);
    for (int part = 0; part < parts; part++) {
        rows_load(all, start, first, count, part, values[part]);
    }
    return op->combine(op->identity, values[0], parts == 2 ? values[1] : NULL, count);
}

partial tree_reduce(const rows *all, const operation *op, const void *start, int64_t first,
                    int64_t count) {
    if (count <= ROWS_BATCH) {
        return reduce_batch(all, op, start, first, (int)count);
    }
    int64_t half = (count / ROWS_BATCH + 1) / 2 * ROWS_BATCH;
    partial left = {0};
    partial right = {0};
    if (count > ROWS_TASK) {
#pragma omp task shared(left)
        left = tree_reduce(all, op, start, first, half);
        right = tree_reduce(all, op, start, first + half, count - half);
#pragma omp taskwait
    } else {
        left = tree_reduce(all, op, start, first, half);
        right = tree_reduce(all, op, start, first + half, count - half);
    }
    bool is_complex = all->input->dtype.code == ASSAY_COMPLEX;
    return op->combine(left, &right.part[0], is_complex ? &right.part[1] : NULL, 1);
}

int tree_depth(int64_t length) {
    int depth = ROWS_BATCH / 4 + 2;
    for (; length > ROWS_BATCH; length = (length + 1) / 2) {
        depth++;
    }
    return depth;
}
