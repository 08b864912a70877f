#include "tests/unit/check.h"

#include "core/element.h"
#include "core/memory.h"
#include "core/number.h"
#include "reference/draws.h"

#include <math.h>
#include <mpfr.h>
#include <string.h>

static element parsed(dtype_id id, const char *source) {
    element value;
    problem why;
    if (!element_parse(&dtypes[id], source, &value, &why)) {
        fail_msg("%s", why.text);
    }
    return value;
}

static void whole_numbers_mean_what_they_say(void **state) {
    (void)state;
    static const struct {
        const char *source;
        int64_t value;
    } rows[] = {{"0", 0},        {"010", 10},        {"1_000_000", 1000000}, {"1e6", 1000000},
                {"1.5e3", 1500}, {"2**20", 1048576}, {"2^10-1", 1023},       {"3*2^8+1", 769},
                {"0x1e-1", 29},  {"1^9999", 1},      {"2500e-2", 25},        {"2^63-1", INT64_MAX}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        int64_t value = -1;
        problem why;
        assert_true(number_parse_count(rows[i].source, &value, &why));
        assert_int_equal(value, rows[i].value);
    }
}

static void what_is_no_count_is_refused(void **state) {
    (void)state;
    static const char *const sources[] = {"",   "1.5",  "1.5x", "1e-1", "2^63",  "2^999",
                                          "-1", "1__0", "_1",   "1 0",  "1,000", "12.000",
                                          "2^", "1e",   "inf",  "0x"};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        int64_t value = 0;
        problem why;
        if (number_parse_count(sources[i], &value, &why)) {
            fail_msg("'%s' was read", sources[i]);
        }
    }
}

static void decimals_are_rounded_once(void **state) {
    (void)state;
    /* Each is a hair above a tie, which a stop at double would turn into the tie. */
    element single = parsed(DTYPE_F32, "1.00000005960464477539062500000001");
    element half = parsed(DTYPE_F16, "1.00048828125000000000000000000001");
    assert_true(element_load_real(&dtypes[DTYPE_F32], &single, 0) == 1 + 0x1p-23);
    assert_true(element_load_real(&dtypes[DTYPE_F16], &half, 0) == 1 + 0x1p-10);
}

static void complex_spellings(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"-1-0i", "-1-0i"},
        {"(1+2j)", "1+2i"},
        {"2j", "0+2i"},
        {"-i", "0-1i"},
        {"1e-3-1e+3i", "0.001-1000i"},
        {"inf", "inf+0i"},
        {"nan-infi", "nan-infi"},
        {"0x1ep-1 + 0x1p+1i", "15+2i"},
        {"2^-1+2^-2i", "0.5+0.25i"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char buffer[ELEMENT_TEXT_SIZE];
        element value = parsed(DTYPE_C64, rows[i][0]);
        assert_string_equal(element_format(&dtypes[DTYPE_C64], &value, buffer), rows[i][1]);
    }
}

static void every_element_reads_back(void **state) {
    (void)state;
    for (uint64_t i = 0; i < 20000; i++) {
        const dtype *type = &dtypes[i % DTYPE_COUNT];
        draws bits = draws_at(1, 0, i);
        char buffer[ELEMENT_TEXT_SIZE];
        if (strstr(element_format(type, &bits, buffer), "nan") == NULL) {
            element again = parsed(type->id, buffer);
            assert_memory_equal(&again, &bits, type->size);
        }
    }
}

static double rounded_by_mpfr(const dtype *type, double value) {
    mpfr_t narrow;
    mpfr_init2(narrow, type->precision);
    int direction = mpfr_set_d(narrow, value, MPFR_RNDN);
    mpfr_exp_t least = mpfr_get_emin();
    mpfr_exp_t most = mpfr_get_emax();
    mpfr_set_emin(type->min_exponent - type->precision + 1);
    mpfr_set_emax(type->max_exponent);
    mpfr_subnormalize(narrow, mpfr_check_range(narrow, direction, MPFR_RNDN), MPFR_RNDN);
    double rounded = mpfr_get_d(narrow, MPFR_RNDN);
    mpfr_set_emin(least);
    mpfr_set_emax(most);
    mpfr_clear(narrow);
    return rounded;
}

static void short_floats_round_as_mpfr_does(void **state) {
    (void)state;
    for (uint64_t i = 0; i < 100000; i++) {
        const dtype *type = &dtypes[i % 2 == 0 ? DTYPE_F16 : DTYPE_BF16];
        draws bits = draws_at(2, 0, i);
        int exponent = type->min_exponent - 28 +
                       (int)draw_below(bits.word[1], (uint64_t)type->max_exponent * 2 + 20);
        double value = ldexp((double)draw_below(bits.word[0], 1 << 14), exponent);
        element stored;
        element_store_real(type, &stored, 0, value);
        assert_true(element_load_real(type, &stored, 0) == rounded_by_mpfr(type, value));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_numbers_mean_what_they_say),
        cmocka_unit_test(what_is_no_count_is_refused),
        cmocka_unit_test(decimals_are_rounded_once),
        cmocka_unit_test(complex_spellings),
        cmocka_unit_test(every_element_reads_back),
        cmocka_unit_test(short_floats_round_as_mpfr_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
