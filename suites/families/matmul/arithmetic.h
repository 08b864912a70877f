/* The arithmetic that a target may use for a product. */
#ifndef SUITES_FAMILIES_MATMUL_ARITHMETIC_H
#define SUITES_FAMILIES_MATMUL_ARITHMETIC_H

#include "core/dtype.h"

/* Widths are in bits of significand. */
typedef struct product_arithmetic {
    int operand_bits; /* that are kept of a and b */
    int sum_bits;
    int final_bits;           /* of the steps that apply scales, alpha and beta */
    const dtype *accumulator; /* gives the range of the sums */
} product_arithmetic;

/* Under the promises `working` and `accumulator`, either of which may be NULL. */
product_arithmetic arithmetic_for(const dtype *input, const char *working,
                                  const dtype *accumulator);

#endif
