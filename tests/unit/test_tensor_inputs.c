/* The tensor family's inputs, and its draws for a hunt. */
#include "suites/dice.h"
#include "suites/families/tensor/inputs.h"

#include "core/memory.h"
#include "suites/families/tensor/kinds.h"
#include "tests/unit/check.h"

#include <math.h>
#include <stdlib.h>

enum { ROWS = 37, LENGTH = 70, COUNT = ROWS * LENGTH, X = 0, SCALE, SHARE, AT };

static family *define(void) {
    problem why;
    json_t *definition =
        json_pack("{s:{s:s, s:{s:s, s:s}, s:{s:s, s:s}, s:{s:s, s:s}}, s:{s:s}, s:{s:s}, s:s}",
                  "inputs", "x", "... n", "scale", "shape", "... n", "domain", "positive", "share",
                  "shape", "... n", "domain", "between 0.1 and 0.7", "at", "shape", "... n",
                  "domain", "index below n", "outputs", "y", "...", "extents", "n", "even",
                  "formula", "y = sum(x * scale * share + at)");
    family *made =
        family_find("tensor", &why)->define("mine", definition, &(definition_fault){0}, &why);
    json_decref(definition);
    assert_non_null(made);
    return made;
}

static void check_input(input_source *source, int input) {
    const dtype *type = source->fit->inputs[input].layout.type;
    static double whole[COUNT];
    static double again[COUNT];
    static double stored[COUNT];
    input_values(source, input, 0, COUNT, whole);
    for (int64_t first = 0, count = 1; first < COUNT; first += count, count = count * 3 % 101) {
        input_values(source, input, first, count < COUNT - first ? count : COUNT - first,
                     again + first);
    }
    assert_memory_equal(whole, again, sizeof whole);
    values_store(type, again, COUNT, stored);
    values_load(type, stored, COUNT, again);
    for (int i = 0; i < COUNT; i++) {
        assert_true(isnan(whole[i]) ? isnan(again[i]) : whole[i] == again[i]);
        assert_true(input != SCALE || (whole[i] > 0 && isfinite(whole[i])));
        assert_true(input != SHARE || (whole[i] >= 0.1 && whole[i] <= 0.7));
        assert_true(input != AT || (whole[i] >= 0 && whole[i] < LENGTH));
    }
}

static void inputs_are_values_of_their_dtype_and_domain_however_they_are_cut(void **unused) {
    (void)unused;
    family *of = define();
    for (int id = 0; id < DTYPE_COUNT; id++) {
        for (int kind = 0; dtypes[id].kind == KIND_FLOAT && kind <= DATA_KIND_COUNT; kind++) {
            test_case subject = {.family = of, .type = &dtypes[id]};
            case_set(&subject, "batch", "%d", ROWS);
            case_set(&subject, "n", "%d", LENGTH);
            case_set(&subject, "data", "%s", data_kind_name(kind % DATA_KIND_COUNT));
            assert_true(text_has_word(TENSOR_DATA_KINDS, case_text(&subject, "data")));
            fitted_case fit;
            problem why;
            assert_true(case_fit(&fit, &subject, &why));
            input_source source = input_source_for(&fit, 7);
            source.planted = (line_planting){X, kind == DATA_KIND_COUNT ? 9 : 0, 24};
            for (int input = X; input <= AT; input++) {
                check_input(&source, input);
            }
            input_source_free(&source);
            fitted_case_free(&fit);
            case_free(&subject);
        }
    }
    of->release(of);
}

static void draws_mostly_settle_and_are_quick_and_varied(void **unused) {
    (void)unused;
    enum { DRAWS = 500 };
    family *of = define();
    int settled = 0;
    int strided = 0;
    int long_rows = 0;
    int many_rows = 0;
    for (uint64_t number = 0; number < DRAWS; number++) {
        test_case subject = {.family = of, .type = &dtypes[DTYPE_F32], .op = "mine"};
        dice rolls = dice_for(1, number, false);
        problem why;
        of->draw(&subject, &rolls);
        if (of->settle(&subject, &why) == CASE_SETTLED) {
            settled++;
            strided += case_has(&subject, "layout");
            long_rows += case_count(&subject, "n") > 2000;
            many_rows += case_count(&subject, "batch") > 2000;
            assert_true(of->cost(&subject) < 0.02 * (double)rolls.room);
        }
        case_free(&subject);
    }
    assert_true(settled > DRAWS / 2 && strided > 20 && long_rows > 10 && many_rows > 10);
    of->release(of);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inputs_are_values_of_their_dtype_and_domain_however_they_are_cut),
        cmocka_unit_test(draws_mostly_settle_and_are_quick_and_varied),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
