#include "tests/unit/check.h"

#include "kernels/reference/native/tensor/banks.h"

/* The most words of one bank that a warp touches at once, worked out thread by thread. */
static int turns_of_warp(const row_tiling *tiling, int64_t size, int step, int warp) {
    int teams = (int)tiling->threads >> tiling->team_log2;
    int64_t words[WARP_THREADS];
    int in_bank[BANK_BYTES / 4] = {0};
    int most = 0;
    for (int lane = 0; lane < WARP_THREADS; lane++) {
        int thread = warp * WARP_THREADS + lane;
        int64_t row = (thread >> tiling->team_log2) * step % teams;
        words[lane] = (row * tiling->length + thread % (1 << tiling->team_log2)) * size / 4;
        int *count = &in_bank[words[lane] % (BANK_BYTES / 4)];
        *count += lane == 0 || words[lane] != words[lane - 1];
        most = *count > most ? *count : most;
    }
    return most;
}

static int worst_turns(const row_tiling *tiling, int64_t size, int step) {
    int worst = 0;
    for (int warp = 0; warp < (int)tiling->threads / WARP_THREADS; warp++) {
        int turns = turns_of_warp(tiling, size, step, warp);
        worst = turns > worst ? turns : worst;
    }
    return worst;
}

static row_tiling held(int length) {
    row_tiling tiling = {.length = length, .held = true, .threads = TILE_THREADS_MIN};
    while (length >> tiling.team_log2 > HELD_ROW_MAX) {
        tiling.team_log2++;
    }
    return tiling;
}

static void held_rows_meet_in_no_bank_if_any_step_avoids_it(void **state) {
    (void)state;
    int improved = 0;
    for (int64_t size = 2; size <= 4; size *= 2) {
        for (int length = HELD_ROW_MAX + 1; length < 512; length++) {
            row_tiling tiling = held(length);
            int step = step_between_teams(&tiling, size);
            assert_int_equal(step % 2, 1); /* or some rows would be left out */
            int turns = worst_turns(&tiling, size, step);
            for (int other = 1; turns > 1 && other < TILE_THREADS_MIN; other += 2) {
                assert_true(worst_turns(&tiling, size, other) > 1);
            }
            improved += turns < worst_turns(&tiling, size, 1);
        }
    }
    assert_true(improved > 0);
}

static void rows_that_start_in_almost_the_same_bank_are_spread(void **state) {
    (void)state;
    row_tiling tiling = held(193);
    assert_int_equal(worst_turns(&tiling, 2, 1), 4);
    assert_in_range(worst_turns(&tiling, 2, step_between_teams(&tiling, 2)), 1, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(held_rows_meet_in_no_bank_if_any_step_avoids_it),
        cmocka_unit_test(rows_that_start_in_almost_the_same_bank_are_spread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
