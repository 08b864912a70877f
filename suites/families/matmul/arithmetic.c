#include "suites/families/matmul/arithmetic.h"

#include "core/text.h"

enum {
    TF32_BITS = 11,
    /* Hopper's tensor cores keep no more of a sum of FP8 products. */
    FP8_SUM_BITS = 14
};

static int fewer(int bits, int others) {
    return bits < others ? bits : others;
}

product_arithmetic arithmetic_for(const dtype *input, const char *working,
                                  const dtype *accumulator) {
    if (dtype_is_integer(input)) {
        return (product_arithmetic){8, 31, 31, &dtypes[DTYPE_F64]};
    }
    const dtype *usual = &dtypes[input->component->id == DTYPE_F64 ? DTYPE_F64 : DTYPE_F32];
    bool is_tf32 = text_equal(working, "tf32");
    const dtype *named = working == NULL ? usual
                         : is_tf32       ? &dtypes[DTYPE_F32]
                                         : dtype_find(working, &(problem){0});
    bool is_promised = accumulator != NULL && !dtype_is_integer(accumulator);
    const dtype *sums = is_promised ? accumulator->component : named;
    return (product_arithmetic){
        .operand_bits = is_tf32 ? TF32_BITS : named->precision,
        .sum_bits = dtype_is_fp8(input) && !is_promised ? fewer(sums->precision, FP8_SUM_BITS)
                                                        : sums->precision,
        .final_bits = fewer(sums->precision, usual->precision),
        .accumulator = sums,
    };
}
