#include "reports/render/bench_table.h"
#include "tests/unit/check.h"

#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 5 };

/* Rounds that differ far more than the targets do, as on a shared runner. */
static const double weather[ROUNDS] = {1, 1.2, 0.85, 1.1, 0.9};

typedef struct bench {
    json_t *header;
    case_result results[8];
    size_t count;
    char *printed;
    outcome gate;
} bench;

static int start(void **state) {
    bench *run = calloc(1, sizeof *run);
    assert_non_null(run);
    run->header = json_loads("{\"targets\": [{\"label\": \"mine\", \"memory\": \"cuda\"},"
                             "{\"label\": \"native\", \"memory\": \"cuda\"}]}",
                             0, NULL);
    *state = run;
    return 0;
}

static int finish(void **state) {
    bench *run = *state;
    json_decref(run->header);
    for (size_t i = 0; i < run->count; i++) {
        result_free(&run->results[i]);
    }
    free(run->printed);
    free(run);
    return 0;
}

/* Moves 100 MB on a device whose ceiling is 2000 GB/s. */
static case_timing *add_timed(bench *run, const char *id, double seconds) {
    case_result *result = &run->results[run->count++];
    *result = (case_result){
        .id = id,
        .variant = "machine",
        .timing = {
            .bytes = 1e8, .items = 2.5e7, .rate = RATE_BYTES, .held = true, .ceiling = 2e12}};
    for (int i = 0; i < ROUNDS; i++) {
        result_add_round(result, &(timed_round){&(double){seconds * weather[i]}, 1, 0, 3e-3});
    }
    return &result->timing;
}

/* Runs of spaces are squeezed, so that the tests do not depend on the columns' widths. */
static void print(bench *run, const char *baseline, bool allow_inconclusive) {
    size_t size = 0;
    free(run->printed);
    FILE *out = open_memstream(&run->printed, &size);
    gate_verdict gate = bench_table_print(
        out, run->header, run->results, run->count, baseline,
        (compare_rules){.threshold = 0.02, .allow_inconclusive = allow_inconclusive});
    run->gate = gate.code;
    gate_free(&gate);
    fclose(out);
    size_t kept = 0;
    for (size_t i = 0; i <= size; i++) {
        if (run->printed[i] != ' ' || run->printed[i + 1] != ' ') {
            run->printed[kept++] = run->printed[i];
        }
    }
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
    run->results[run->count] = (case_result){.id = "mine/reduce/c", .variant = "machine"};
    result_mark(&run->results[run->count++], RESULT_FAIL, NULL);
    print(run, NULL, false);
    assert_int_equal(run->gate, OUTCOME_HELD);
    assert_shows(run,
                 "reduce/a cold 100 us 998 50% 401 us 250 12% 4.00x mine: cliff behind native; "
                 "mine: cliff below the ceiling\n");
    assert_shows(run, "reduce/c cold 100 us 998 50% fail\n");
    assert_shows(run, "mine takes 2.00x the time of native (geometric mean of 2 cases)");
}

static void doubtful_figures_are_flagged(void **state) {
    bench *run = *state;
    case_timing *timing = add_timed(run, "mine/rng/a", 40e-6);
    timing->rate = RATE_ITEMS;
    timing->rounds[0].dropped = 3;
    timing->rounds[0].control = 6e-3;
    print(run, NULL, false);
    assert_shows(run,
                 "2494 623 G/s 125% above the ceiling, control moved, 3 throttled samples dropped");
}

static void pairing_sees_through_noise_that_both_share(void **state) {
    bench *run = *state;
    add_timed(run, "mine/reduce/a", 103e-6);
    add_timed(run, "native/reduce/a", 100e-6);
    print(run, "native", false);
    assert_int_equal(run->gate, OUTCOME_FINDINGS);
    assert_shows(run, "+3.0%");
    print(run, "mine", false);
    assert_int_equal(run->gate, OUTCOME_HELD);
}

static void a_moved_control_leaves_the_gate_undecided(void **state) {
    bench *run = *state;
    timed_round *rounds = add_timed(run, "mine/reduce/a", 200e-6)->rounds;
    add_timed(run, "native/reduce/a", 100e-6);
    for (size_t i = 0; i < 3; i++) {
        rounds[i].control = 6e-3;
    }
    print(run, "native", false);
    assert_int_equal(run->gate, OUTCOME_COULD_NOT);
    print(run, "native", true);
    assert_int_equal(run->gate, OUTCOME_HELD);
}

static void a_compute_bound_case_shows_flops_and_is_no_cliff(void **state) {
    bench *run = *state;
    case_timing *timing = add_timed(run, "mine/any/a", 1e-3);
    timing->items = 6e11;
    timing->rate = RATE_FLOPS;
    timing->compute_bound = true;
    print(run, NULL, false);
    assert_shows(run, "99.8 599 TFLOP/s 5.0%\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(targets_stand_side_by_side, start, finish),
        cmocka_unit_test_setup_teardown(doubtful_figures_are_flagged, start, finish),
        cmocka_unit_test_setup_teardown(pairing_sees_through_noise_that_both_share, start, finish),
        cmocka_unit_test_setup_teardown(a_moved_control_leaves_the_gate_undecided, start, finish),
        cmocka_unit_test_setup_teardown(a_compute_bound_case_shows_flops_and_is_no_cliff, start,
                                        finish),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
