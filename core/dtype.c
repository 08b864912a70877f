#include "core/dtype.h"

#include "core/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

const dtype dtypes[DTYPE_COUNT] = {
    {"i8", "int8", 1, &dtypes[DTYPE_I8], DTYPE_I8, KIND_SIGNED, .dlpack_code = 0},
    {"i16", "int16", 2, &dtypes[DTYPE_I16], DTYPE_I16, KIND_SIGNED, .dlpack_code = 0},
    {"i32", "int32", 4, &dtypes[DTYPE_I32], DTYPE_I32, KIND_SIGNED, .dlpack_code = 0},
    {"i64", "int64", 8, &dtypes[DTYPE_I64], DTYPE_I64, KIND_SIGNED, .dlpack_code = 0},
    {"u8", "uint8", 1, &dtypes[DTYPE_U8], DTYPE_U8, KIND_UNSIGNED, .dlpack_code = 1},
    {"u16", "uint16", 2, &dtypes[DTYPE_U16], DTYPE_U16, KIND_UNSIGNED, .dlpack_code = 1},
    {"u32", "uint32", 4, &dtypes[DTYPE_U32], DTYPE_U32, KIND_UNSIGNED, .dlpack_code = 1},
    {"u64", "uint64", 8, &dtypes[DTYPE_U64], DTYPE_U64, KIND_UNSIGNED, .dlpack_code = 1},
    {"f16", "float16 half", 2, &dtypes[DTYPE_F16], DTYPE_F16, KIND_FLOAT, 2, IEEE_FORMAT(16, 5)},
    {"bf16", "bfloat16", 2, &dtypes[DTYPE_BF16], DTYPE_BF16, KIND_FLOAT, 4, IEEE_FORMAT(16, 8)},
    {"f32", "float32 single", 4, &dtypes[DTYPE_F32], DTYPE_F32, KIND_FLOAT, 2, IEEE_FORMAT(32, 8)},
    {"f64", "float64 double", 8, &dtypes[DTYPE_F64], DTYPE_F64, KIND_FLOAT, 2, IEEE_FORMAT(64, 11)},
    {"c64", "complex64 csingle", 8, &dtypes[DTYPE_F32], DTYPE_C64, KIND_COMPLEX, 5,
     IEEE_FORMAT(32, 8)},
    {"c128", "complex128 cdouble", 16, &dtypes[DTYPE_F64], DTYPE_C128, KIND_COMPLEX, 5,
     IEEE_FORMAT(64, 11)},
    {"e4m3", "float8_e4m3fn", 1, &dtypes[DTYPE_E4M3], DTYPE_E4M3, KIND_FLOAT, 10,
     FLOAT_FORMAT(8, 4, 7, false, 1)},
    {"e5m2", "float8_e5m2", 1, &dtypes[DTYPE_E5M2], DTYPE_E5M2, KIND_FLOAT, 12, IEEE_FORMAT(8, 5)},
};

const dtype *dtype_find(const char *name, problem *why) {
    char lower[16] = {0};
    for (size_t i = 0; name[i] != '\0' && i + 1 < sizeof lower; i++) {
        lower[i] = (char)tolower((unsigned char)name[i]);
    }
    for (size_t i = 0; i < DTYPE_COUNT; i++) {
        if (text_equal(dtypes[i].name, lower) || text_has_word(dtypes[i].aliases, lower)) {
            return &dtypes[i];
        }
    }
    text choices = {0};
    for (size_t i = 0; i < DTYPE_COUNT; i++) {
        text_add(&choices, "%s%s %s", i > 0 ? " " : "", dtypes[i].name, dtypes[i].aliases);
    }
    text_unknown(why, "dtype", name, choices.data);
    free(choices.data);
    return NULL;
}

double float_largest(const dtype *type) {
    uint64_t leading = UINT64_C(1) << (type->precision - 1);
    uint64_t significand = leading | (type->largest_bits & (leading - 1));
    return ldexp((double)significand, type->max_exponent - type->precision);
}

double float_smallest_normal(const dtype *type) {
    return ldexp(1, type->min_exponent - 1);
}

double float_smallest(const dtype *type) {
    return ldexp(1, type->min_exponent - type->precision);
}
