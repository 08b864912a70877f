/* The 14 element types. A dtype is a pointer into one table, so pointers compare for equality. */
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
    /* Of a float or of a complex type's parts, as in <float.h>: 24, -125 and 128 for f32. */
    int precision;
    int min_exponent;
    int max_exponent;
    uint8_t dlpack_code;
} dtype;

extern const dtype dtypes[DTYPE_COUNT];

/* By name or alias, in any case. NULL, with a suggestion in `why`, if there is none. */
const dtype *dtype_find(const char *name, problem *why);

static inline bool dtype_is_integer(const dtype *type) {
    return type->kind == KIND_SIGNED || type->kind == KIND_UNSIGNED;
}

/* 2 for complex types, else 1. */
static inline int dtype_parts(const dtype *type) {
    return type->kind == KIND_COMPLEX ? 2 : 1;
}

#endif
