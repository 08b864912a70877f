/* Judging an output that is too large to evaluate whole, or to hold in memory. */
#include "suites/families/tensor/survey.h"

#include "core/memory.h"
#include "tests/unit/check.h"

#include <stdlib.h>

/* A target whose outputs are made when they are read: y = -x, but for one element. */
typedef struct pretend_trial {
    trial face;
    input_source source;
    int64_t wrong;
    int64_t scratch_bytes;
} pretend_trial;

static bool read_negated(trial *run, int handle, int64_t first, int64_t count, void *elements) {
    pretend_trial *pretend = (pretend_trial *)run;
    assert_int_equal(handle, 1);
    double *values = memory_array((size_t)count, sizeof *values);
    input_values(&pretend->source, 0, first, count, values);
    for (int64_t i = 0; i < count; i++) {
        ((float *)elements)[i] = first + i == pretend->wrong ? 7 : (float)-values[i];
    }
    free(values);
    return true;
}

static void *scratch(trial *run, int64_t count, size_t size) {
    ((pretend_trial *)run)->scratch_bytes += count * (int64_t)size;
    return memory_array((size_t)count, size);
}

static void a_sample_has_the_ends_the_limits_of_indices_and_seeded_rows(void **unused) {
    (void)unused;
    problem why;
    json_t *definition = json_pack("{s:{s:s}, s:{s:s}, s:s}", "inputs", "x", "... n", "outputs",
                                   "y", "... n", "formula", "y = -x");
    family *of =
        family_find("tensor", &why)->define("mine", definition, &(definition_fault){0}, &why);
    test_case subject = {.family = of, .type = &dtypes[DTYPE_F32]};
    case_set(&subject, "batch", "5000000");
    case_set(&subject, "n", "1000");
    fitted_case fit;
    assert_true(case_fit(&fit, &subject, &why));
    const int64_t wrong[] = {0, INT64_C(1) << 31, (INT64_C(1) << 32) - 1, INT64_C(4999999999)};
    int64_t judged[COUNT_OF(wrong)];
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        pretend_trial pretend = {.face = {.seed = i, .read = read_negated, .scratch = scratch},
                                 .source = input_source_for(&fit, 1),
                                 .wrong = wrong[i]};
        formula_settings settings = {
            .read = input_values, .context = &pretend.source, .working = WORKING_F32};
        surveyor with;
        formula_tally tally = {0};
        assert_true(surveyor_start(&with, &pretend.face, &fit));
        assert_true(survey_output(&with, &settings, 2e6, 0, &tally));
        assert_int_equal(tally.outside, 1);
        assert_int_equal(tally.worst, wrong[i]);
        assert_in_range(tally.judged, 1, 10000000);
        assert_in_range(pretend.scratch_bytes, 1, 32 << 20);
        judged[i] = tally.judged;
        free(with.elements);
    }
    assert_false(judged[0] == judged[1] && judged[1] == judged[2] && judged[2] == judged[3]);
    fitted_case_free(&fit);
    case_free(&subject);
    of->release(of);
    json_decref(definition);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sample_has_the_ends_the_limits_of_indices_and_seeded_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
