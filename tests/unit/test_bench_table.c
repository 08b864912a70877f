#include "core/fields.h"
#include "reports/render/bench_table.h"
#include "tests/unit/check.h"

#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 5 };

/* Rounds that differ far more than the targets do, as on a shared runner. */
static const double weather[ROUNDS] = {1, 1.2, 0.85, 1.1, 0.9};

typedef struct bench {
    json_t *header;
    json_t *results;
    char *printed;
    outcome gate;
    problem why;
} bench;

static int start(void **state) {
    bench *run = calloc(1, sizeof *run);
    assert_non_null(run);
    run->header = json_loads("{\"targets\": [{\"label\": \"mine\", \"memory\": \"cuda\"},"
                             "{\"label\": \"native\", \"memory\": \"cuda\"}]}",
                             0, NULL);
    run->results = json_array();
    *state = run;
    return 0;
}

static int finish(void **state) {
    bench *run = *state;
    json_decref(run->header);
    json_decref(run->results);
    free(run->printed);
    free(run);
    return 0;
}

/* Moves 100 MB on a device whose ceiling is 2000 GB/s. Returns the rounds. */
static json_t *add_timed(bench *run, const char *id, double seconds) {
    json_t *rounds = json_array();
    for (int i = 0; i < ROUNDS; i++) {
        json_array_append_new(
            rounds, json_pack("{s[f] sf}", "samples", seconds * weather[i], "control", 3e-3));
    }
    json_array_append_new(run->results,
                          json_pack("{ss ss s{sf sf sf ss sb so}}", "id", id, "status", "pass",
                                    "timing", "bytes", 1e8, "items", 2.5e7, "ceiling", 2e12,
                                    "cache", "cold", "held", true, "rounds", rounds));
    return rounds;
}

/* Runs of spaces are squeezed, so that the tests do not depend on the columns' widths. */
static bool print(bench *run, const char *baseline, bool allow_inconclusive) {
    size_t size = 0;
    free(run->printed);
    FILE *out = open_memstream(&run->printed, &size);
    bool printed = bench_table_print(out, run->header, run->results, baseline, 0.02,
                                     allow_inconclusive, &run->gate, &run->why);
    fclose(out);
    size_t kept = 0;
    for (size_t i = 0; i <= size; i++) {
        if (run->printed[i] != ' ' || run->printed[i + 1] != ' ') {
            run->printed[kept++] = run->printed[i];
        }
    }
    return printed;
}

static void assert_shows(const bench *run, const char *wanted) {
    if (strstr(run->printed, wanted) == NULL) {
        fail_msg("no '%s' in\n%s", wanted, run->printed);
    }
}

static void targets_stand_side_by_side(void **state) {
    bench *run = *state;
    add_timed(run, "mine/reduce/a", 400e-6);
    add_timed(run, "native/reduce/a", 100e-6);
    add_timed(run, "mine/reduce/b", 100e-6);
    add_timed(run, "native/reduce/b", 100e-6);
    add_timed(run, "native/reduce/c", 100e-6);
    json_array_append_new(run->results,
                          json_pack("{ssss}", "id", "mine/reduce/c", "status", "fail"));
    assert_true(print(run, NULL, false));
    assert_int_equal(run->gate, OUTCOME_HELD);
    assert_shows(run,
                 "reduce/a cold 100 us 1000 50% 400 us 250 12% 4.00x mine: cliff behind native; "
                 "mine: cliff below the ceiling\n");
    assert_shows(run, "reduce/c cold 100 us 1000 50% fail\n");
    assert_shows(run, "mine takes 2.00x the time of native (geometric mean of 2 cases)");
}

static void doubtful_figures_are_flagged(void **state) {
    bench *run = *state;
    json_t *round = json_array_get(add_timed(run, "mine/rng/a", 40e-6), 0);
    field_set_integer(round, "dropped", 3);
    field_set_number(round, "control", 6e-3);
    assert_true(print(run, NULL, false));
    assert_shows(run,
                 "2500 625 G/s 125% above the ceiling, control moved, 3 throttled samples dropped");
}

static void pairing_sees_through_noise_that_both_share(void **state) {
    bench *run = *state;
    add_timed(run, "mine/reduce/a", 103e-6);
    add_timed(run, "native/reduce/a", 100e-6);
    assert_true(print(run, "native", false));
    assert_int_equal(run->gate, OUTCOME_FINDINGS);
    assert_shows(run, "+3.0%");
    assert_true(print(run, "mine", false));
    assert_int_equal(run->gate, OUTCOME_HELD);
}

static void a_moved_control_leaves_the_gate_undecided(void **state) {
    bench *run = *state;
    json_t *rounds = add_timed(run, "mine/reduce/a", 200e-6);
    add_timed(run, "native/reduce/a", 100e-6);
    for (size_t i = 0; i < 3; i++) {
        field_set_number(json_array_get(rounds, i), "control", 6e-3);
    }
    assert_true(print(run, "native", false));
    assert_int_equal(run->gate, OUTCOME_COULD_NOT);
    assert_true(print(run, "native", true));
    assert_int_equal(run->gate, OUTCOME_HELD);
}

static void an_unknown_baseline_is_refused(void **state) {
    bench *run = *state;
    assert_false(print(run, "nativ", false));
    assert_non_null(strstr(run->why.text, "native"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(targets_stand_side_by_side, start, finish),
        cmocka_unit_test_setup_teardown(doubtful_figures_are_flagged, start, finish),
        cmocka_unit_test_setup_teardown(pairing_sees_through_noise_that_both_share, start, finish),
        cmocka_unit_test_setup_teardown(a_moved_control_leaves_the_gate_undecided, start, finish),
        cmocka_unit_test_setup_teardown(an_unknown_baseline_is_refused, start, finish),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
