/* The worker exports nothing but its entry point, so these two are compiled in. */
#include "runner/device/host.c"    // NOLINT(bugprone-suspicious-include)
#include "runner/worker/ballast.c" // NOLINT(bugprone-suspicious-include)

#include "tests/unit/check.h"

static void a_changed_bit_is_found_with_its_place(void **state) {
    (void)state;
    device *place = device_open_host();
    ballast held = {0};
    verdict filled = {0};
    assert_true(ballast_fill(&held, place, 2 * (size_t)BALLAST_PIECE, 1, &filled));
    assert_int_equal(held.count, 2);
    for (size_t piece = 0; piece < held.count; piece++) {
        verdict judged = {0};
        assert_true(ballast_verify(&held, place, &judged));
        uint64_t *word = (uint64_t *)held.pieces[piece] + 1000;
        *word ^= UINT64_C(1) << 37;
        assert_false(ballast_verify(&held, place, &judged));
        char wanted[128];
        snprintf(wanted, sizeof wanted,
                 "bit 37 of the 64-bit word at %p changed, %zu bytes into the soaked memory",
                 (void *)word, piece * BALLAST_PIECE + 8000);
        assert_string_equal(judged.result.findings[0].message, wanted);
        verdict_free(&judged);
        *word ^= UINT64_C(1) << 37;
    }
    ballast_free(&held, place);
    place->close(place);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_changed_bit_is_found_with_its_place)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
