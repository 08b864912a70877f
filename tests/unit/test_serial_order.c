#include "reference/draws.h"
#include "reference/serial_order.h"
#include "tests/unit/check.h"

#include <stdlib.h>

enum { SMALL = 7, LARGE = 1 << 16 };

static transition edge(uint64_t found, uint64_t left) {
    return (transition){{{found, 0}}, {{left, 0}}};
}

static order_result judge(const transition *transitions, int32_t count) {
    int32_t *work = malloc((size_t)count * SERIAL_ORDER_WORK * sizeof *work);
    order_result result = serial_order_judge(transitions, count, work);
    free(work);
    return result;
}

/* Tries every order. */
static bool has_order(const transition *transitions, int count, unsigned used, cell_state now) {
    if (used == (1U << (count - 1)) - 1) {
        return cell_state_equal(now, transitions[count - 1].found);
    }
    for (int i = 0; i < count - 1; i++) {
        if ((used >> i & 1) == 0 && cell_state_equal(transitions[i].found, now) &&
            has_order(transitions, count, used | 1U << i, transitions[i].left)) {
            return true;
        }
    }
    return false;
}

static void agrees_with_a_search_of_all_orders(void **state) {
    (void)state;
    int seen[3] = {0};
    for (uint64_t round = 0; round < 50000; round++) {
        transition transitions[SMALL];
        int count = 1 + (int)(round % SMALL);
        for (int i = 0; i < count; i++) {
            draws drawn = draws_at(1, round, (uint64_t)i);
            transitions[i] = (transition){{{drawn.word[0] & 1, drawn.word[1] & 1}},
                                          {{drawn.word[2] & 1, drawn.word[3] & 1}}};
        }
        order_flaw flaw = judge(transitions, count).flaw;
        assert_int_equal(flaw == ORDER_VALID,
                         has_order(transitions, count, 0, transitions[count - 1].left));
        seen[flaw]++;
    }
    assert_true(seen[ORDER_VALID] > 100 && seen[ORDER_OVERDRAWN] > 100 &&
                seen[ORDER_DETACHED] > 100);
}

static void one_lost_update_among_many_is_named(void **state) {
    (void)state;
    transition *transitions = malloc((LARGE + 1) * sizeof *transitions);
    for (uint64_t i = 0; i < LARGE; i++) {
        transitions[i * 40503 % LARGE] = edge(i, i + 1);
    }
    transitions[LARGE] = edge(LARGE, 0);
    assert_int_equal(judge(transitions, LARGE + 1).flaw, ORDER_VALID);

    transitions[UINT64_C(1000) * 40503 % LARGE] = edge(999, 1001);
    order_result result = judge(transitions, LARGE + 1);
    assert_int_equal(result.flaw, ORDER_OVERDRAWN);
    assert_int_equal(transitions[result.witness].found.part[0], 999);
    free(transitions);
}

static void a_known_order_breaks_where_a_value_is_not_passed_on(void **state) {
    (void)state;
    const transition sound[] = {edge(1, 2), edge(2, 3), edge(3, 1)};
    const transition wrong_start[] = {edge(0, 2), edge(2, 3), edge(3, 1)};
    const transition wrong_end[] = {edge(1, 2), edge(2, 3), edge(4, 1)};
    assert_int_equal(serial_order_first_break(sound, 3), -1);
    assert_int_equal(serial_order_first_break(wrong_start, 3), 0);
    assert_int_equal(serial_order_first_break(wrong_end, 3), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_a_search_of_all_orders),
        cmocka_unit_test(one_lost_update_among_many_is_named),
        cmocka_unit_test(a_known_order_breaks_where_a_value_is_not_passed_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
