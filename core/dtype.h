/* The element types. A dtype is a pointer into one table, so pointers compare for equality. */
#ifndef CORE_DTYPE_H
#define CORE_DTYPE_H

#include "core/problem.h"

#include <stddef.h>
#include <stdint.h>

typedef enum dtype_id {
    DTYPE_I8,
    DTYPE_I16,
    DTYPE_I32,
    DTYPE_I64,
    DTYPE_U8,
    DTYPE_U16,
    DTYPE_U32,
    DTYPE_U64,
    DTYPE_F16,
    DTYPE_BF16,
    DTYPE_F32,
    DTYPE_F64,
    DTYPE_C64,
    DTYPE_C128,
    DTYPE_E4M3,
    DTYPE_E5M2,
    DTYPE_COUNT
} dtype_id;

typedef enum dtype_kind { KIND_SIGNED, KIND_UNSIGNED, KIND_FLOAT, KIND_COMPLEX } dtype_kind;

typedef struct dtype {
    const char *name;
    const char *aliases; /* NumPy's names, space-separated */
    size_t size;
    const struct dtype *component; /* the real type of a complex one, else the type itself */
    dtype_id id;
    dtype_kind kind;
    uint8_t dlpack_code;
    /* The format of a float or of a complex type's parts, which FLOAT_FORMAT fills in. */
    bool has_infinity;
    int bits;
    int bias;
    /* As in <float.h>: 24, -125 and 128 for f32. */
    int precision;
    int min_exponent;
    int max_exponent;
    uint64_t largest_bits; /* the pattern of the largest finite value */
} dtype;

/* A sign, an exponent and a fraction, with subnormals. The patterns of each sign end with an
 * infinity if there is one, and then `nans` NaNs. e4m3 is FLOAT_FORMAT(8, 4, 7, false, 1). */
#define FLOAT_FORMAT(width, exponent_bits, exponent_bias, infinity, nans)                          \
    .has_infinity = (infinity), .bits = (width), .bias = (exponent_bias),                          \
    .largest_bits = (UINT64_MAX >> (65 - (width))) - (nans) - (infinity),                          \
    .precision = (width) - (exponent_bits), .min_exponent = 2 - (exponent_bias),                   \
    .max_exponent = (1 << (exponent_bits)) - (infinity) - (exponent_bias)

/* IEEE 754's rules, by which the highest exponent holds the infinities and the NaNs. */
#define IEEE_FORMAT(width, exponent_bits)                                                          \
    FLOAT_FORMAT(width, exponent_bits, (1 << ((exponent_bits)-1)) - 1, true,                       \
                 (UINT64_C(1) << ((width) - (exponent_bits)-1)) - 1)

extern const dtype dtypes[DTYPE_COUNT];

/* By name or alias, in any case. NULL, with a suggestion in `why`, if there is none. */
const dtype *dtype_find(const char *name, problem *why);

static inline bool dtype_is_integer(const dtype *type) {
    return type->kind == KIND_SIGNED || type->kind == KIND_UNSIGNED;
}

/* Such a format is for storage: libraries convert it and multiply matrices of it, and no more. */
static inline bool dtype_is_fp8(const dtype *type) {
    return type->kind == KIND_FLOAT && type->size == 1;
}

/* 2 for complex types, else 1. */
static inline int dtype_parts(const dtype *type) {
    return type->kind == KIND_COMPLEX ? 2 : 1;
}

/* Of a float type, or of a complex type's parts. */
double float_largest(const dtype *type);
double float_smallest_normal(const dtype *type);
double float_smallest(const dtype *type);

#endif
