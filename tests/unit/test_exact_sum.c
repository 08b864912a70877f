/* The references for sums, products and extremes, against MPFR and plain loops. */
#include "reference/draws.h"
#include "reference/exact_sum.h"
#include "reference/extreme.h"
#include "reference/long_product.h"
#include "tests/unit/check.h"

#include <float.h>
#include <math.h>

enum { TERMS_MAX = 700, SEEDS = 400 };

static const dtype_id float_ids[] = {DTYPE_F16, DTYPE_BF16, DTYPE_F32, DTYPE_F64};

static void assert_same(double got, double want) {
    if (got != want && !(isnan(got) && isnan(want))) {
        fail_msg("got %a, wanted %a", got, want);
    }
}

/* mpfr_sum, rounded once into the type's precision and range. */
static double sum_by_mpfr(const dtype *type, const scalar *terms, int count) {
    mpfr_t numbers[TERMS_MAX];
    mpfr_ptr pointers[TERMS_MAX];
    for (int i = 0; i < count; i++) {
        mpfr_init2(numbers[i], 53);
        mpfr_set_d(numbers[i], terms[i].real, MPFR_RNDN);
        pointers[i] = numbers[i];
    }
    mpfr_t sum;
    mpfr_init2(sum, type->precision);
    int direction = mpfr_sum(sum, pointers, (unsigned long)count, MPFR_RNDN);
    mpfr_exp_t least = mpfr_get_emin();
    mpfr_exp_t most = mpfr_get_emax();
    mpfr_set_emin(type->min_exponent - type->precision + 1);
    mpfr_set_emax(type->max_exponent);
    mpfr_subnormalize(sum, mpfr_check_range(sum, direction, MPFR_RNDN), MPFR_RNDN);
    double rounded = mpfr_get_d(sum, MPFR_RNDN);
    mpfr_set_emin(least);
    mpfr_set_emax(most);
    mpfr_clear(sum);
    for (int i = 0; i < count; i++) {
        mpfr_clear(numbers[i]);
    }
    return rounded;
}

/* In two pieces, split at `cut`. */
static sum_total sum_of(const scalar *terms, int count, int cut) {
    exact_sum sum;
    exact_sum other;
    exact_sum_start(&sum);
    exact_sum_start(&other);
    exact_sum_add(&sum, terms, cut);
    if (cut < count) {
        exact_sum_add(&other, terms + cut, count - cut);
        exact_sum_merge(&sum, &other);
    }
    return exact_sum_total(&sum);
}

/* Few significant bits make ties common; the exponents span a random part of the type's range. */
static int draw_terms(const dtype *type, uint64_t seed, scalar *terms) {
    draws shape = draws_at(seed, 0, 0);
    int count = (int)draw_below(shape.word[0], seed % 2 == 0 ? 6 : TERMS_MAX);
    int least = type->min_exponent - type->precision - 2;
    int range = type->max_exponent - least;
    int spread = 1 + (int)draw_below(shape.word[1], seed % 3 == 0 ? (uint64_t)range : 30);
    int base = least + (int)draw_below(shape.word[2], (uint64_t)range - (uint64_t)spread + 2);
    for (int i = 0; i < count; i++) {
        draws drawn = draws_at(seed, 1, (uint64_t)i);
        double size = draw_unit(seed % 5 < 2 ? drawn.word[0] >> 61 << 61 : drawn.word[0]);
        int exponent = base + (int)draw_below(drawn.word[1], (uint64_t)spread);
        terms[i].real = ldexp(drawn.word[2] % 2 == 0 ? size : -size, exponent);
    }
    return count;
}

static void sums_agree_with_mpfr_sum(void **state) {
    (void)state;
    scalar terms[TERMS_MAX];
    for (int i = 0; i < 4; i++) {
        const dtype *type = &dtypes[float_ids[i]];
        for (uint64_t seed = 0; seed < SEEDS; seed++) {
            int count = draw_terms(type, seed, terms);
            sum_total whole = sum_of(terms, count, count);
            sum_total pieces = sum_of(terms, count, count / 3);
            assert_same(sum_total_round(&whole, type), sum_by_mpfr(type, terms, count));
            assert_same(pieces.nearest, whole.nearest);
            assert_same(pieces.rest, whole.rest);
        }
    }
}

static void hard_sums_round_once(void **state) {
    (void)state;
    static const struct {
        dtype_id id;
        double terms[5];
        double want;
    } cases[] = {
        {DTYPE_F32, {0x1p24, 1}, 0x1p24},
        {DTYPE_F32, {0x1p24, 1, 0x1p-149}, 0x1p24 + 2},
        {DTYPE_F16, {65504, 16, -0x1p-24}, 65504},
        {DTYPE_F16, {65504, 16}, INFINITY},
        {DTYPE_F64, {DBL_MAX, DBL_MAX, 0x1p-1074, -DBL_MAX, -DBL_MAX}, 0x1p-1074},
        {DTYPE_F64, {DBL_MAX, 0x1p970}, INFINITY},
        {DTYPE_F64, {-DBL_MAX, -DBL_MAX, INFINITY}, INFINITY},
        {DTYPE_F64, {INFINITY, 1, -INFINITY}, NAN},
        {DTYPE_F64, {1, NAN}, NAN},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        scalar terms[5];
        memcpy(terms, cases[i].terms, sizeof terms);
        for (int cut = 0; cut <= 5; cut++) {
            sum_total total = sum_of(terms, 5, cut);
            assert_same(sum_total_round(&total, &dtypes[cases[i].id]), cases[i].want);
        }
    }
}

static void every_short_float_is_stored_as_it_was_loaded(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        const dtype *type = &dtypes[float_ids[i]];
        for (uint32_t bits = 0; bits <= UINT16_MAX; bits++) {
            scalar value = scalar_load(type, &bits, 0);
            uint32_t stored = 0;
            scalars_store(type, &stored, 0, &value, 1);
            assert_true(stored == bits ||
                        (isnan(value.real) && isnan(scalar_load(type, &stored, 0).real)));
        }
    }
}

static product_total product_of(const scalar *real, const scalar *imaginary, int count) {
    long_product product;
    long_product other;
    long_product_start(&product);
    long_product_start(&other);
    long_product_add(&product, real, imaginary, 1);
    long_product_add(&other, real + 1, imaginary != NULL ? imaginary + 1 : NULL, count - 1);
    long_product_merge(&product, &other);
    product_total total = long_product_total(&product);
    long_product_end(&product);
    long_product_end(&other);
    return total;
}

static void products_keep_signs_turns_and_low_bits(void **state) {
    (void)state;
    product_total total = product_of((scalar[]){{-3}, {0.25}, {-5}, {-8}}, NULL, 4);
    assert_same(total.nearest[0], -30);
    assert_int_equal(total.bits, 4);

    total = product_of((scalar[]){{1 + 0x1p-30}, {1 + 0x1p-30}}, NULL, 2);
    assert_same(total.nearest[0], 1 + 0x1p-29);
    assert_same(total.rest[0], 0x1p-60);

    total = product_of((scalar[]){{1}, {0}, {3}}, (scalar[]){{2}, {-2}, {-1}}, 3);
    assert_same(total.nearest[0], 10);
    assert_same(total.nearest[1], -10);

    assert_true(signbit(product_of((scalar[]){{-3}, {0}}, NULL, 2).nearest[0]));
    assert_same(product_of((scalar[]){{-3}, {INFINITY}}, NULL, 2).nearest[0], -INFINITY);
    assert_same(product_of((scalar[]){{0}, {INFINITY}}, NULL, 2).nearest[0], NAN);
}

static void extremes_know_their_ties_in_any_order(void **state) {
    (void)state;
    const scalar values[] = {{-1}, {-0.0}, {NAN}, {-INFINITY}, {0}, {NAN}};
    extreme late = extreme_start(&dtypes[DTYPE_F32], false);
    extreme early = late;
    extreme_add(&late, values + 3, 3, 3);
    extreme_add(&early, values, 3, 0);
    extreme_merge(&late, &early);
    assert_int_equal(late.first, 1);
    assert_int_equal(late.last, 4);
    assert_int_equal(late.first_nan, 2);
    assert_true(late.signs_seen[0] && late.signs_seen[1]);

    const scalar words[] = {{.bits = 1}, {.bits = UINT64_MAX}};
    extreme as_signed = extreme_start(&dtypes[DTYPE_I64], true);
    extreme as_unsigned = extreme_start(&dtypes[DTYPE_U64], true);
    extreme_add(&as_signed, words, 2, 0);
    extreme_add(&as_unsigned, words, 2, 0);
    assert_int_equal(as_signed.first, 1);
    assert_int_equal(as_unsigned.first, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_agree_with_mpfr_sum),
        cmocka_unit_test(hard_sums_round_once),
        cmocka_unit_test(every_short_float_is_stored_as_it_was_loaded),
        cmocka_unit_test(products_keep_signs_turns_and_low_bits),
        cmocka_unit_test(extremes_know_their_ties_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
