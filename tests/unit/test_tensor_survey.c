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

typedef struct negation {
    json_t *definition;
    family *of;
    test_case subject;
    fitted_case fit;
} negation;

static void open_negation(negation *made, const char *source, const char *batch, const char *n) {
    problem why;
    made->definition = json_pack("{s:{s:s}, s:{s:s}, s:s}", "inputs", "x", "... n", "outputs", "y",
                                 "... n", "formula", source);
    made->of =
        family_find("tensor", &why)->define("mine", made->definition, &(definition_fault){0}, &why);
    made->subject = (test_case){.family = made->of, .type = &dtypes[DTYPE_F32]};
    case_set(&made->subject, "batch", "%s", batch);
    case_set(&made->subject, "n", "%s", n);
    assert_true(case_fit(&made->fit, &made->subject, &why));
}

static void close_negation(negation *made) {
    fitted_case_free(&made->fit);
    case_free(&made->subject);
    made->of->release(made->of);
    json_decref(made->definition);
}

/* Gives how many elements were judged. */
static int64_t find_wrong(const fitted_case *fit, uint64_t seed, double work, int64_t wrong) {
    pretend_trial pretend = {.face = {.seed = seed, .read = read_negated, .scratch = scratch},
                             .source = input_source_for(fit, 1),
                             .wrong = wrong};
    formula_settings settings = {
        .read = input_values, .context = &pretend.source, .working = WORKING_F32};
    surveyor with;
    formula_tally tally = {0};
    assert_true(surveyor_start(&with, &pretend.face, fit));
    assert_true(survey_output(&with, &settings, work, 0, &tally));
    assert_int_equal(tally.outside, 1);
    assert_int_equal(tally.worst, wrong);
    assert_in_range(pretend.scratch_bytes, 1, 32 << 20);
    free(with.elements);
    return tally.judged;
}

static void a_sample_has_the_ends_the_limits_of_indices_and_seeded_rows(void **unused) {
    (void)unused;
    negation huge;
    open_negation(&huge, "y = -x", "5000000", "1000");
    const int64_t wrong[] = {0, INT64_C(1) << 31, (INT64_C(1) << 32) - 1, INT64_C(4999999999)};
    int64_t judged[COUNT_OF(wrong)];
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        judged[i] = find_wrong(&huge.fit, i, 2e6, wrong[i]);
        assert_in_range(judged[i], 1, 10000000);
    }
    assert_false(judged[0] == judged[1] && judged[1] == judged[2] && judged[2] == judged[3]);
    close_negation(&huge);
}

static void rows_longer_than_a_piece_are_judged_whole(void **unused) {
    (void)unused;
    negation long_rows;
    open_negation(&long_rows, "y = where(max(x) < x, 0, -x)", "2", "300001");
    assert_int_equal(find_wrong(&long_rows.fit, 1, SURVEY_WORK_MAX, 300001), 600002);
    close_negation(&long_rows);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sample_has_the_ends_the_limits_of_indices_and_seeded_rows),
        cmocka_unit_test(rows_longer_than_a_piece_are_judged_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
