#include "reference/function.h"

#include "core/text.h"

#include <limits.h>
#include <math.h>

enum {
    GUARD_BITS = 40,
    RESOLUTION_BITS = 24,
    /* Two doubles differ by a factor under 2^2098, so a second-order term can break a tie at the
     * 4196th bit but no later. What still looks like a tie at this precision is one. */
    LAST_PRECISION = 4608
};

const dtype *operand_dtype(operand_list list, const dtype *type) {
    if (list.kind == OPERAND_FLAG) {
        return &dtypes[DTYPE_U8];
    }
    return list.kind == OPERAND_COMPONENT ? type->component : type;
}

int operand_parts(operand_list list, const dtype *type) {
    return list.count * dtype_parts(operand_dtype(list, type));
}

const math_function *function_find(const math_function *list, const char *names, const char *name,
                                   problem *why) {
    for (const math_function *function = list; function->name != NULL; function++) {
        if (text_equal(function->name, name)) {
            return function;
        }
    }
    text_unknown_operation(why, "function", name, names);
    return NULL;
}

bool point_is_finite(const point *at) {
    return isfinite(at->part[0]) && isfinite(at->part[1]) && isfinite(at->part[2]) &&
           isfinite(at->part[3]);
}

bool point_has_nan(const point *at) {
    return isnan(at->part[0]) || isnan(at->part[1]) || isnan(at->part[2]) || isnan(at->part[3]);
}

/* Drops the bits of `value` that are in doubt, so that a tie, a power of two or a zero shows as
 * one. Returns whether the rest decides the rounding and resolves the error. */
static bool settle_part(const dtype *type, mpfr_ptr value, long doubt, exact_real *exact) {
    if (mpfr_regular_p(value)) {
        long rounding_doubt = mpfr_get_exp(value) - mpfr_get_prec(value) + APPROXIMATION_SLACK;
        doubt = doubt > rounding_doubt ? doubt : rounding_doubt;
        long sound_bits = mpfr_get_exp(value) - doubt - 1;
        if (sound_bits > 0) {
            mpfr_prec_round(value, sound_bits, MPFR_RNDN);
        } else {
            mpfr_set_zero(value, 1);
        }
    }
    *exact = exact_from_mpfr(type, value);
    return doubt <= exact->unit - RESOLUTION_BITS && fabs(exact->excess) != 0.5;
}

static bool attempt(const math_function *function, const dtype *type, approximation *work,
                    long bits, truth *known) {
    work->doubt = INT_MIN;
    mpc_init2(work->value, bits);
    mpc_set_ui(work->value, 0, MPC_RNDNN);
    if (function->on_edges != NULL &&
        !(mpfr_regular_p(mpc_realref(work->z)) && mpfr_regular_p(mpc_imagref(work->z)))) {
        function->on_edges(work->value, work->z, MPC_RNDNN);
    } else {
        function->approximate(work);
    }
    bool first = settle_part(type, mpc_realref(work->value), work->doubt, &known->part[0]);
    bool second = settle_part(type, mpc_imagref(work->value), work->doubt, &known->part[1]);
    mpc_clear(work->value);
    return first && second;
}

truth function_truth_at(const math_function *function, const dtype *type, const point *at,
                        long bits) {
    truth known = {0};
    approximation work = {.function = function, .condition = 1};
    mpc_init2(work.z, dtypes[DTYPE_F64].precision);
    mpc_init2(work.w, dtypes[DTYPE_F64].precision);
    mpc_set_d_d(work.z, at->part[0], at->part[1], MPC_RNDNN);
    mpc_set_d_d(work.w, at->part[2], at->part[3], MPC_RNDNN);
    while (!attempt(function, type, &work, bits, &known) && bits < LAST_PRECISION) {
        bits = 4 * bits < LAST_PRECISION ? 4 * bits : LAST_PRECISION;
    }
    mpc_clear(work.z);
    mpc_clear(work.w);
    known.condition = work.condition;
    if (function->qualify != NULL) {
        function->qualify(function, type, at, &known);
    }
    return known;
}

truth function_truth(const math_function *function, const dtype *type, const point *at) {
    return function_truth_at(function, type, at, type->precision + GUARD_BITS);
}
