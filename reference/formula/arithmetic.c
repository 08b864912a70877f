#include "reference/formula/arithmetic.h"

#include "core/text.h"

static const struct {
    const char *name;
    dtype_id type;
} workings[WORKING_COUNT] = {[WORKING_F64] = {"f64", DTYPE_F64},
                             [WORKING_F32] = {"f32", DTYPE_F32},
                             [WORKING_TF32] = {"tf32", DTYPE_F32},
                             [WORKING_F16] = {"f16", DTYPE_F16},
                             [WORKING_BF16] = {"bf16", DTYPE_BF16}};

const char *working_name(working_precision working) {
    return workings[working].name;
}

int working_bits(working_precision working) {
    return dtypes[workings[working].type].precision;
}

bool working_find(const char *name, working_precision *working, problem *why) {
    for (int i = 0; i < WORKING_COUNT; i++) {
        if (text_equal(name, workings[i].name)) {
            *working = (working_precision)i;
            return true;
        }
    }
    return text_unknown(why, "working precision", name, WORKING_NAMES);
}

working_precision working_default(const dtype *type) {
    return type->id == DTYPE_F64 ? WORKING_F64 : WORKING_F32;
}

arithmetic arithmetic_of_dtype(const dtype *type) {
    double roundoff = ldexp(1, -type->precision);
    /* GPUs flush subnormals only where the exponent has eight bits. Those of f64 are given up too,
     * since the evaluator's own doubles underflow there. */
    bool flushes = type->max_exponent >= dtypes[DTYPE_F32].max_exponent;
    double tiny = flushes ? float_smallest_normal(type) : float_smallest(type);
    return (arithmetic){.precision = type->precision,
                        .roundoff = roundoff,
                        .library_roundoff = fmin(roundoff, 0x1p-24),
                        .tiny = tiny,
                        .normal = float_smallest_normal(type),
                        .largest = float_largest(type),
                        .whole_limit = fmin(1 / roundoff, 0x1p52),
                        .slight = tiny / roundoff};
}

arithmetic arithmetic_of_settings(const formula_settings *settings, working_precision working) {
    arithmetic rules = arithmetic_of_dtype(&dtypes[workings[working].type]);
    rules.own_roundoff = settings->with_mpfr ? 0 : 0x1p-53;
    /* The millionth covers the rounding of the bounds themselves. */
    double more = fmax(rules.own_roundoff, rules.library_roundoff * 0x1p-20);
    rules.roundoff += more;
    rules.library_roundoff += more;
    rules.cuts_factors = working == WORKING_TF32;
    rules.depth = settings->depth > 0 ? settings->depth : INT64_MAX;
    return rules;
}

arithmetic arithmetic_of_tf32(void) {
    arithmetic rules = arithmetic_of_dtype(&dtypes[DTYPE_F32]);
    rules.precision = 11;
    rules.roundoff = 0x1p-10; /* tensor cores truncate */
    return rules;
}

arithmetic arithmetic_muted(arithmetic rules) {
    rules.roundoff = rules.library_roundoff = rules.own_roundoff = rules.tiny = rules.slight = 0;
    return rules;
}
