/* Seeded properties of the complex reference, over every region. */
#include "tests/unit/check.h"

#include "core/memory.h"
#include "core/text.h"
#include "reference/complex/functions.h"
#include "suites/families/cmath/points.h"

#include <math.h>

typedef struct known_point {
    const math_function *function;
    const dtype *type;
    point at;
    truth known;
} known_point;

static const math_function *named(const char *name) {
    problem why;
    const math_function *function = complex_function_find(name, &why);
    assert_non_null(function);
    return function;
}

static truth truth_of(const char *name, dtype_id id, point at) {
    return function_truth(named(name), &dtypes[id], &at);
}

static void for_samples(const char *region_name, int64_t count,
                        void (*property)(const known_point *)) {
    for (const math_function *function = complex_functions; function->name != NULL; function++) {
        int64_t points = count > 0 ? count : cmath_points.grid_size(region_name, function);
        for (int64_t i = 0; i < 2 * points; i++) {
            known_point one = {.function = function,
                               .type = &dtypes[i % 2 ? DTYPE_C64 : DTYPE_C128]};
            one.at = cmath_points.region_point(region_name, function, one.type, 2026, i / 2);
            one.known = function_truth(function, one.type, &one.at);
            property(&one);
        }
    }
}

/* `other`, times `sign`, must be the sample's own part. */
static void assert_same_part(const known_point *one, int part, exact_real other, double sign) {
    exact_real own = one->known.part[part];
    if (one->known.sign_is_free[part]) {
        sign = copysign(1, own.rounded) * copysign(1, other.rounded);
    }
    double rounded = sign * other.rounded;
    bool same = isnan(own.rounded)
                    ? isnan(rounded)
                    : own.rounded == rounded && !signbit(own.rounded) == !signbit(rounded);
    if (isfinite(own.rounded)) {
        double excess = sign * ldexp(other.excess, other.unit - own.unit);
        same = same && fabs(own.excess - excess) < 0x1p-22;
    }
    if (!same) {
        fail_msg("%s %s(%a, %a, %a, %a), part %d: %a and %g ULP against %a and %g ULP",
                 one->type->name, one->function->name, one->at.part[0], one->at.part[1],
                 one->at.part[2], one->at.part[3], part, own.rounded, own.excess, rounded,
                 sign * other.excess);
    }
}

static void agrees_at_twice_the_precision(const known_point *one) {
    truth finer = function_truth_at(one->function, one->type, &one->at, 256);
    assert_same_part(one, 0, finer.part[0], 1);
    assert_same_part(one, 1, finer.part[1], 1);
}

static void more_precision_changes_nothing(void **state) {
    (void)state;
    for_samples("mixed", 240, agrees_at_twice_the_precision);
}

static bool mpc_value(const known_point *one, mpc_ptr value, mpc_srcptr z, mpc_srcptr w) {
    const struct {
        const char *name;
        int (*function)(mpc_ptr, mpc_srcptr, mpc_srcptr, mpc_rnd_t);
    } binary[] = {{"mul", mpc_mul}, {"div", mpc_div}, {"pow", mpc_pow}};
    const char *name = one->function->name;
    for (size_t i = 0; i < COUNT_OF(binary); i++) {
        if (text_equal(name, binary[i].name) && one->known.scope != SCOPE_UNSPECIFIED) {
            binary[i].function(value, z, w, MPC_RNDZZ);
            return true;
        }
    }
    bool stalls = (text_equal(name, "tanh") && fabs(one->at.part[0]) > 400) ||
                  (text_equal(name, "tan") && fabs(one->at.part[1]) > 400);
    if (one->function->on_edges == NULL || stalls) {
        return false;
    }
    one->function->on_edges(value, z, MPC_RNDZZ);
    return true;
}

/* MPC's truncated value rounds as the exact one does, unless it looks like a tie. */
static void agrees_with_mpc(const known_point *one) {
    mpc_t value, z, w;
    mpc_init2(value, 128);
    mpc_init2(z, 53);
    mpc_init2(w, 53);
    mpc_set_d_d(z, one->at.part[0], one->at.part[1], MPC_RNDNN);
    mpc_set_d_d(w, one->at.part[2], one->at.part[3], MPC_RNDNN);
    if (mpc_value(one, value, z, w)) {
        for (int part = 0; part < 2; part++) {
            exact_real exact =
                exact_from_mpfr(one->type, part == 0 ? mpc_realref(value) : mpc_imagref(value));
            if (fabs(exact.excess) != 0.5) {
                assert_same_part(one, part, exact, 1);
            }
        }
    }
    mpc_clear(value);
    mpc_clear(z);
    mpc_clear(w);
}

static void formulas_agree_with_mpc(void **state) {
    (void)state;
    for_samples("mixed", 96, agrees_with_mpc);
}

static void assert_symmetry(const known_point *one, const double input[2], const double result[2]) {
    point moved;
    for (int part = 0; part < POINT_PARTS_MAX; part++) {
        moved.part[part] = input[part % 2] * one->at.part[part];
    }
    truth there = function_truth(one->function, one->type, &moved);
    for (int part = 0; part < operand_parts(one->function->results, one->type); part++) {
        assert_int_equal(there.sign_is_free[part], one->known.sign_is_free[part]);
        assert_same_part(one, part, there.part[part], result[part]);
    }
}

static void is_symmetric(const known_point *one) {
    const char *name = one->function->name;
    if (one->known.scope == SCOPE_UNSPECIFIED) {
        return;
    }
    if (operand_parts(one->function->results, one->type) == 2) {
        assert_symmetry(one, (double[]){1, -1}, (double[]){1, -1});
    }
    if (text_has_word("sin tan sinh tanh asin atan asinh atanh", name)) {
        assert_symmetry(one, (double[]){-1, -1}, (double[]){-1, -1});
    }
    if (text_has_word("cos cosh abs", name)) {
        assert_symmetry(one, (double[]){-1, -1}, (double[]){1, 1});
    }
}

static void conjugation_and_parity_hold(void **state) {
    (void)state;
    for_samples("mixed", 240, is_symmetric);
    for_samples("special", 0, is_symmetric);
}

static void near_ties_round_to_the_right_side(void **state) {
    (void)state;
    /* Each is a little under 1.5 of the smallest subnormal, where a tie would round up to 2. */
    assert_true(truth_of("sqrt", DTYPE_C128, (point){{1, 0x3p-1074}}).part[1].rounded == 0x1p-1074);
    assert_true(truth_of("log", DTYPE_C128, (point){{2, 0x3p-1074}}).part[1].rounded == 0x1p-1074);
    assert_true(truth_of("log", DTYPE_C64, (point){{2, 0x3p-149}}).part[1].rounded == 0x1p-149);
    /* 4097^2 is a tie in f32; the product of the imaginary parts breaks it upwards. */
    point square = {{4097, 0, 4097, 0}};
    point nudged = {{4097, 0x1p-149, 4097, -0x1p-149}};
    assert_true(truth_of("mul", DTYPE_C64, square).part[0].rounded == 16785408);
    assert_true(truth_of("mul", DTYPE_C64, nudged).part[0].rounded == 16785410);
    assert_true(truth_of("pow", DTYPE_C64, (point){{4097, 0, 2, 0}}).part[0].rounded == 16785408);
}

static void parts_that_cancel_exactly_are_zero(void **state) {
    (void)state;
    truth square = truth_of("pow", DTYPE_C128, (point){{0, 1, 2, 0}});
    assert_true(square.part[0].rounded == -1 && square.part[1].rounded == 0);
    assert_true(fabs(square.condition - (1 + M_PI)) < 1e-12);
    truth huge = truth_of("pow", DTYPE_C128, (point){{-2, 0, 1e300, 0}});
    assert_true(huge.part[0].rounded == INFINITY && huge.part[1].rounded == 0);
    truth logarithm = truth_of("log_base", DTYPE_C128, (point){{3, 4, 2, 1}});
    assert_true(logarithm.part[0].rounded == 2 && logarithm.part[1].rounded == 0);
}

static void tanh_answers_where_mpc_stalls(void **state) {
    (void)state;
    truth known = truth_of("tanh", DTYPE_C128, (point){{-1e8, 2}});
    assert_true(known.part[0].rounded == -1);
    assert_true(known.part[1].rounded == 0 && signbit(known.part[1].rounded));
}

static void every_listed_name_is_a_function(void **state) {
    (void)state;
    int names = 1;
    for (const char *at = COMPLEX_FUNCTION_NAMES; *at != '\0'; at++) {
        names += *at == ' ';
    }
    for (int i = 0; i < names; i++) {
        assert_true(text_has_word(COMPLEX_FUNCTION_NAMES, complex_functions[i].name));
    }
    assert_null(complex_functions[names].name);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(more_precision_changes_nothing),
        cmocka_unit_test(formulas_agree_with_mpc),
        cmocka_unit_test(conjugation_and_parity_hold),
        cmocka_unit_test(near_ties_round_to_the_right_side),
        cmocka_unit_test(parts_that_cancel_exactly_are_zero),
        cmocka_unit_test(tanh_answers_where_mpc_stalls),
        cmocka_unit_test(every_listed_name_is_a_function),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
