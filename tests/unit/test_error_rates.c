/* Seeded simulations of both gates. They print the rates of docs/performance.md, which were taken
 * with ASSAY_SIMULATIONS=20 times as many trials as a test run makes. */
#include "core/text.h"
#include "reports/gates/compare/comparison.h"
#include "reports/gates/history/trend.h"
#include "tests/unit/check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { PROCESSES = 5, MOST_RUNS = 60 };

typedef struct world {
    unsigned short random[3];
    double process_noise;
    double run_noise; /* shared by a run's processes, which therefore cannot see it */
} world;

static int trials(int usual) {
    const char *factor = getenv("ASSAY_SIMULATIONS");
    long times = factor != NULL ? strtol(factor, NULL, 10) : 1;
    return times > 1 && times <= 1000 ? usual * (int)times : usual;
}

static double normal(world *given) {
    double radius = sqrt(-2 * log(1 - erand48(given->random)));
    return radius * cos(2 * M_PI * erand48(given->random));
}

static double rate(const char *what, int count, int total) {
    double share = count / fmax(total, 1);
    printf("%-72s %6.2f%% of %d\n", what, 100 * share, total);
    return share;
}

static void time_case(world *given, timings *timed, double slowdown) {
    double level = 1e-4 * (1 + slowdown) * exp(given->run_noise * normal(given));
    timed->count = 0;
    for (int i = 0; i < PROCESSES; i++) {
        timings_add(timed, (process_time){level * exp(given->process_noise * normal(given)),
                                          3e-3 * exp(0.005 * normal(given))});
    }
}

static snapshot snapshot_of_size(int cases) {
    snapshot run;
    snapshot_start(&run, "simulated", NULL);
    for (int i = 0; i < cases; i++) {
        char *name = text_format("%d", i);
        snapshot_add(&run, name);
        free(name);
    }
    return run;
}

/* Counts the comparisons that catch the first case's slowdown or, if it has none, that call any
 * case anything but the same. */
static int count_comparisons(world given, int cases, double slowdown, bool paired, int total) {
    snapshot old = snapshot_of_size(cases);
    snapshot new = snapshot_of_size(cases);
    int counted = 0;
    for (int trial = 0; trial < total; trial++) {
        for (int i = 0; i < cases; i++) {
            time_case(&given, &old.cases[i].timed, 0);
            time_case(&given, &new.cases[i].timed, i == 0 ? slowdown : 0);
        }
        comparison made =
            comparison_make(&old, &new, &(compare_rules){.threshold = 0.02, .paired = paired});
        counted += slowdown > 0 ? made.changes[0].kind == CHANGE_SLOWER
                                : made.counts[CHANGE_SAME_SPEED] != (size_t)cases;
        comparison_free(&made);
    }
    snapshot_free(&old);
    snapshot_free(&new);
    return counted;
}

static double compare_rate(const char *what, double noise, int cases, double slowdown, bool paired,
                           int usual) {
    world given = {{1, 2, 3}, noise, 0};
    return rate(what, count_comparisons(given, cases, slowdown, paired, trials(usual)),
                trials(usual));
}

static void compare_raises_few_false_alarms(void **state) {
    (void)state;
    assert_true(compare_rate("compare: any alarm, 1000 cases", 0.005, 1000, 0, false, 200) < 0.01);
    assert_true(compare_rate("baseline: any alarm, 50 cases", 0.005, 50, 0, true, 400) < 0.01);
}

static void compare_catches_small_slowdowns(void **state) {
    (void)state;
    assert_true(compare_rate("compare: 3% in one of 50", 0.005, 50, 0.03, false, 400) > 0.9);
    assert_true(compare_rate("compare: 10% in one of 50, 1.5% noise", 0.015, 50, 0.1, false, 200) >
                0.9);
    assert_true(compare_rate("baseline: 3% in one of 50", 0.005, 50, 0.03, true, 200) > 0.5);
    assert_true(compare_rate("baseline: 5% in one of 50", 0.005, 50, 0.05, true, 200) > 0.9);
}

/* The first case is slower by `step` from run `change_at`, and by `drift` more in each later run.
 */
typedef struct story {
    size_t cases;
    size_t runs;
    size_t change_at;
    double step;
    double drift;
} story;

static void live(world *given, story told, size_t index, history_series *series) {
    timings timed = {0};
    for (size_t run = 0; run < told.runs; run++) {
        bool changed = index == 0 && run >= told.change_at;
        time_case(given, &timed,
                  changed ? told.step + told.drift * (double)(run - told.change_at) : 0);
        quiet_sample sample = timings_quiet_sample(&timed, NAN);
        series->points[run] =
            (history_point){.times = sample.times, .control = exp(sample.controls.mean)};
    }
    series->count = told.runs;
    timings_free(&timed);
}

static double history_rate(const char *what, double run_noise, story told, int usual) {
    world given = {{4, 5, 6}, 0.005, run_noise};
    history_point points[MOST_RUNS];
    history_series series = {.points = points};
    int counted = 0;
    for (int trial = 0; trial < trials(usual); trial++) {
        bool hit = false;
        for (size_t i = 0; i < (told.step + told.drift > 0 ? 1 : told.cases); i++) {
            live(&given, told, i, &series);
            trend found = trend_of(&series, 0.02, told.cases);
            hit |= told.step > 0 ? found.verdict == TREND_STEP && found.first_bad == told.change_at
                   : told.drift > 0 ? found.verdict == TREND_DRIFT
                                    : found.verdict != TREND_STEADY;
            free(found.marks);
        }
        counted += hit;
    }
    return rate(what, counted, trials(usual));
}

static void history_raises_few_false_alarms(void **state) {
    (void)state;
    assert_true(history_rate("history: any alarm, 1000 cases, 10 runs", 0,
                             (story){1000, 10, 0, 0, 0}, 20) < 0.01);
    assert_true(history_rate("history: any alarm, 50 cases, 2 runs", 0, (story){50, 2, 0, 0, 0},
                             200) < 0.01);
    assert_true(history_rate("history: any alarm, 50 cases, 30 runs", 0, (story){50, 30, 0, 0, 0},
                             100) < 0.01);
    assert_true(history_rate("history: the same, 0.5% between runs", 0.005,
                             (story){50, 30, 0, 0, 0}, 200) < 0.01);
    assert_true(history_rate("history: the same, 10 runs", 0.005, (story){50, 10, 0, 0, 0}, 400) <
                0.01);
    assert_true(history_rate("history: the same, 3 runs", 0.005, (story){50, 3, 0, 0, 0}, 400) <
                0.01);
}

static void history_names_the_first_bad_run(void **state) {
    (void)state;
    assert_true(history_rate("history: 5% step in one of 50, after 1 run", 0,
                             (story){50, 11, 10, 0.05, 0}, 500) > 0.99);
    assert_true(history_rate("history: 5% step in one of 1000, after 3 runs", 0,
                             (story){1000, 13, 10, 0.05, 0}, 500) > 0.99);
    assert_true(history_rate("history: 5% step in one of 50, after 3 runs, 0.5% between runs",
                             0.005, (story){50, 13, 10, 0.05, 0}, 500) > 0.95);
    assert_true(history_rate("history: drift of 0.2% a run, after 20 runs", 0,
                             (story){50, 30, 10, 0, 0.002}, 500) > 0.95);
    assert_true(history_rate("history: drift of 1% a run, after 8 runs", 0,
                             (story){50, 8, 0, 0, 0.01}, 500) > 0.95);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compare_raises_few_false_alarms),
        cmocka_unit_test(compare_catches_small_slowdowns),
        cmocka_unit_test(history_raises_few_false_alarms),
        cmocka_unit_test(history_names_the_first_bad_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
