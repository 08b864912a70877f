/* Floats follow their descriptions. */
#include "tests/unit/check.h"

#include "core/memory.h"
#include "reference/scalars.h"
#include "reference/ulp.h"

#include <float.h>
#include <math.h>

static const dtype *const e4m3 = &dtypes[DTYPE_E4M3];
static const dtype *const e5m2 = &dtypes[DTYPE_E5M2];
static const dtype *const short_formats[] = {&dtypes[DTYPE_E4M3], &dtypes[DTYPE_E5M2],
                                             &dtypes[DTYPE_F16], &dtypes[DTYPE_BF16]};

static double value_of(const dtype *type, uint64_t bits) {
    return element_load_real(type, &bits, 0);
}

static uint64_t bits_of(const dtype *type, double value) {
    uint64_t bits = 0;
    element_store_real(type, &bits, 0, value);
    return bits;
}

static void limits_are_the_published_ones(void **state) {
    (void)state;
    const struct {
        const dtype *type;
        double largest, normal, smallest;
    } limits[] = {{e4m3, 448, 0x1p-6, 0x1p-9},
                  {e5m2, 57344, 0x1p-14, 0x1p-16},
                  {&dtypes[DTYPE_F16], 65504, 0x1p-14, 0x1p-24},
                  {&dtypes[DTYPE_BF16], 0x1.fep127, 0x1p-126, 0x1p-133},
                  {&dtypes[DTYPE_C64], FLT_MAX, FLT_MIN, FLT_TRUE_MIN},
                  {&dtypes[DTYPE_F64], DBL_MAX, DBL_MIN, DBL_TRUE_MIN}};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        const dtype *type = limits[i].type;
        assert_true(float_largest(type) == limits[i].largest);
        assert_true(scalar_lowest(type).real == -limits[i].largest);
        assert_true(value_of(type, type->largest_bits) == limits[i].largest);
        assert_true(float_smallest_normal(type) == limits[i].normal);
        assert_true(float_smallest(type) == limits[i].smallest);
        assert_true(value_of(type, 1) == limits[i].smallest);
    }
}

static void the_last_patterns_are_as_described(void **state) {
    (void)state;
    assert_true(value_of(e4m3, 0x78) == 256 && isnan(value_of(e4m3, 0x7F)));
    assert_true(value_of(e5m2, 0xFC) == -INFINITY && isnan(value_of(e5m2, 0x7D)));
    assert_int_equal(bits_of(e4m3, -INFINITY), 0xFF);
    assert_int_equal(bits_of(e4m3, 1e300), 0x7F);
    assert_int_equal(bits_of(e4m3, NAN), 0x7F);
    assert_int_equal(bits_of(e5m2, NAN), 0x7E);
    exact_real infinite = exact_from_double(e4m3, INFINITY);
    assert_true(ulp_error(e4m3, NAN, &infinite, infinite.unit) == 0);
    assert_true(ulp_error(e5m2, NAN, &infinite, infinite.unit) == INFINITY);
}

static void a_batch_stores_every_value_as_one_element_would(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(short_formats); i++) {
        const dtype *type = short_formats[i];
        static scalar values[1 << 16];
        static char batch[2 << 16];
        int count = 1 << type->bits;
        for (int bits = 0; bits < count; bits++) {
            values[bits].real = value_of(type, (uint64_t)bits);
        }
        scalars_store(type, batch, 0, values, count);
        for (int bits = 0; bits < count; bits++) {
            uint64_t stored = element_load_bits(type, batch + (size_t)bits * type->size);
            assert_int_equal(stored, bits_of(type, values[bits].real));
            assert_true(isnan(values[bits].real) || stored == (uint64_t)bits);
        }
    }
}

static void check_rounding(const dtype *type, double value, uint64_t bits) {
    double rounded = bits > type->largest_bits ? INFINITY : value_of(type, bits);
    MPFR_DECL_INIT(exact, 53);
    mpfr_set_d(exact, value, MPFR_RNDN);
    assert_int_equal(bits_of(type, value), bits);
    assert_true(real_round(type, -value, 0) == -rounded);
    assert_true(exact_from_mpfr(type, exact).rounded == rounded);
}

static void every_tie_goes_to_even_and_its_neighbours_apart(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(short_formats); i++) {
        const dtype *type = short_formats[i];
        for (uint64_t bits = 0; bits <= type->largest_bits; bits++) {
            double below = value_of(type, bits);
            double tie = below + real_spacing(type, below) / 2;
            check_rounding(type, nextafter(tie, 0), bits);
            check_rounding(type, tie, bits + bits % 2);
            check_rounding(type, nextafter(tie, INFINITY), bits + 1);
        }
    }
}

static void text_that_a_format_cannot_hold_is_refused(void **state) {
    (void)state;
    element value;
    problem why;
    char text[ELEMENT_TEXT_SIZE];
    assert_false(element_parse(e4m3, "inf", &value, &why));
    assert_false(element_parse(e4m3, "465", &value, &why));
    assert_false(element_parse(e5m2, "1e-6", &value, &why));
    assert_true(element_parse(e4m3, "nan", &value, &why));
    assert_true(element_parse(e5m2, "-inf", &value, &why));
    assert_true(element_parse(e4m3, "460", &value, &why));
    assert_string_equal(element_format(e4m3, &value, text), "448");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limits_are_the_published_ones),
        cmocka_unit_test(the_last_patterns_are_as_described),
        cmocka_unit_test(a_batch_stores_every_value_as_one_element_would),
        cmocka_unit_test(every_tie_goes_to_even_and_its_neighbours_apart),
        cmocka_unit_test(text_that_a_format_cannot_hold_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
