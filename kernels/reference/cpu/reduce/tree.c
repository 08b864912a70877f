#include "kernels/reference/cpu/reduce/tree.h"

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

static partial sum_reals(partial total, batch values) {
    total.part[0].real += add_reals(values.real, values.count);
    total.part[1].real += values.imaginary != NULL ? add_reals(values.imaginary, values.count) : 0;
    return total;
}

static partial multiply_reals(partial total, batch values) {
    for (int i = 0; i < values.count; i++) {
        total.part[0].real *= values.real[i].real;
    }
    return total;
}

static partial multiply_complex(partial total, batch values) {
    for (int i = 0; i < values.count; i++) {
        double real = total.part[0].real;
        double imaginary = total.part[1].real;
        total.part[0].real = real * values.real[i].real - imaginary * values.imaginary[i].real;
        total.part[1].real = real * values.imaginary[i].real + imaginary * values.real[i].real;
    }
    return total;
}

static partial sum_words(partial total, batch values) {
    for (int i = 0; i < values.count; i++) {
        total.part[0].bits += values.real[i].bits;
    }
    return total;
}

static partial multiply_words(partial total, batch values) {
    for (int i = 0; i < values.count; i++) {
        total.part[0].bits *= values.real[i].bits;
    }
    return total;
}

static partial xor_words(partial total, batch values) {
    for (int i = 0; i < values.count; i++) {
        total.part[0].bits ^= values.real[i].bits;
    }
    return total;
}

/* The greatest after an xor with `flip`, which makes any of the four orders an unsigned one. */
static partial select_word(partial total, batch values, uint64_t flip) {
    uint64_t best = total.part[0].bits ^ flip;
    for (int i = 0; i < values.count; i++) {
        uint64_t rank = values.real[i].bits ^ flip;
        best = rank > best ? rank : best;
    }
    return (partial){.part = {{.bits = best ^ flip}}};
}

static partial min_unsigned(partial total, batch values) {
    return select_word(total, values, UINT64_MAX);
}

static partial max_unsigned(partial total, batch values) {
    return select_word(total, values, 0);
}

static partial min_signed(partial total, batch values) {
    return select_word(total, values, INT64_MAX);
}

static partial max_signed(partial total, batch values) {
    return select_word(total, values, (uint64_t)INT64_MIN);
}

/* The greatest after multiplying by `sign`, or a NaN if there is one. */
static partial select_real(partial total, batch values, double sign) {
    double best = sign * total.part[0].real;
    bool has_nan = false;
    for (int i = 0; i < values.count; i++) {
        double value = sign * values.real[i].real;
        best = value > best ? value : best;
        has_nan |= isnan(value);
    }
    return (partial){.part = {{.real = has_nan ? NAN : sign * best}}};
}

static partial min_reals(partial total, batch values) {
    return select_real(total, values, -1);
}

static partial max_reals(partial total, batch values) {
    return select_real(total, values, 1);
}

tree_operation operation_find(const char *name, assay_dtype type) {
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
        {"product", REAL, multiply_reals, {.real = 1}},
        {"product", COMPLEX, multiply_complex, {.real = 1}},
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
            return (tree_operation){operations[i].combine, {{operations[i].identity}}};
        }
    }
    return (tree_operation){0};
}

static partial reduce_batch(const rows *all, const tree_operation *op, const void *start,
                            int64_t first, int count) {
    lane values[2][ROWS_BATCH];
    int parts = lanes_per_element(all->input->dtype);
    for (int part = 0; part < parts; part++) {
        rows_load(all, start, first, count, part, values[part]);
    }
    return op->combine(op->identity, (batch){values[0], parts == 2 ? values[1] : NULL, count});
}

partial tree_reduce(const rows *all, const tree_operation *op, const void *start, int64_t first,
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
    return operation_join(op, left, right);
}

int tree_depth(int64_t length) {
    int depth = ROWS_BATCH / 4 + 2;
    for (; length > ROWS_BATCH; length = (length + 1) / 2) {
        depth++;
    }
    return depth;
}
