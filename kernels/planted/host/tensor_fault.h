/* What the faults of the tensor operations share. */
#ifndef KERNELS_PLANTED_HOST_TENSOR_FAULT_H
#define KERNELS_PLANTED_HOST_TENSOR_FAULT_H

#include "kernels/planted/fault.h"
#include "kernels/reference/cpu/tensor/operations.h"

#include <math.h>

enum { WARP = 32, BLOCK = 1024 };

static inline double through_16_bits(uint8_t code, double value) {
    assay_dtype type = {.code = code, .bits = 16, .lanes = 1};
    uint16_t element = 0;
    lane rounded;
    lane_store(type, &element, 0, (lane){.real = value});
    lanes_load(type, &element, 1, 1, 0, &rounded);
    return rounded.real;
}

static inline double as_f16(double value) {
    return through_16_bits(ASSAY_FLOAT, value);
}

static inline double as_bf16(double value) {
    return through_16_bits(ASSAY_BFLOAT, value);
}

static inline int64_t smaller(int64_t one, int64_t other) {
    return one < other ? one : other;
}

/* How many lanes past `n` fill the last group of `width`. */
static inline int64_t padding(int64_t n, int64_t width) {
    return (width - n % width) % width;
}

/* Does to the row what the operation should. */
static inline void run_sound_kernel(const wide_row *row) {
    row_operation_of(row->call)->kernel(row);
}

#endif
