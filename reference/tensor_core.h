/* What a tensor core makes of a dot product, bit for bit. docs/probe.md describes the model and
 * what it was checked on. */
#ifndef REFERENCE_TENSOR_CORE_H
#define REFERENCE_TENSOR_CORE_H

#include "core/dtype.h"

/* The values of the promise `model`. */
#define TENSOR_CORE_NAMES "hopper-mma hopper-wgmma"

typedef struct tensor_core {
    const char *name;
    size_t input_size;  /* in bytes; f32 inputs are cut to TF32 */
    int block;          /* how many products join the running sum at once */
    int alignment_bits; /* fraction bits that each term keeps below the block's largest exponent */
    int result_bits;    /* fraction bits that the block's sum keeps */
    bool through_f16;   /* the chip lacks the instruction, and the compiler builds it from f16's */
} tensor_core;

/* NULL if the named model takes no inputs of this type. */
const tensor_core *tensor_core_find(const char *name, const dtype *input);

/* Whether the models have been checked on an architecture, such as "sm_90". */
bool tensor_core_verified(const char *architecture);

/* The sum of a[i] * b[i], from zero and in the order given. The operands are values of their
 * dtypes, and a NaN of f32 has its payload in the double's leading fraction bits. The bits of a NaN
 * result are not predicted. */
float tensor_core_dot(const tensor_core *model, const dtype *a_type, const dtype *b_type,
                      const double *a, const double *b, int64_t k);

#endif
