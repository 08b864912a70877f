#include "suites/families/atomics/track.h"

#include <inttypes.h>
#include <stdio.h>

enum { STATE_TEXT_SIZE = 2 * ELEMENT_TEXT_SIZE + 8, INPUT_TEXT_SIZE = 4 * STATE_TEXT_SIZE };

static const char *format_state(const atomics_case *spec, track path, cell_state state,
                                char buffer[STATE_TEXT_SIZE]) {
    char first[ELEMENT_TEXT_SIZE];
    char last[ELEMENT_TEXT_SIZE];
    atomics_format(spec, state.part[path.first_part], first);
    atomics_format(spec, state.part[path.last_part], last);
    if (path.first_part == path.last_part) {
        snprintf(buffer, STATE_TEXT_SIZE, "%s", first);
    } else {
        snprintf(buffer, STATE_TEXT_SIZE, "(%s, %s)", first, last);
    }
    return buffer;
}

/* Says what an update was given, or for the closing edge what the cell started with. */
static void describe_update(const atomics_history *history, track path, int64_t update,
                            char buffer[INPUT_TEXT_SIZE]) {
    const atomics_case *spec = history->spec;
    const char *name =
        path.first_part == path.last_part ? atomics_part_name(path.first_part) : "both parts";
    char one[STATE_TEXT_SIZE];
    char other[STATE_TEXT_SIZE];
    int used = snprintf(buffer, INPUT_TEXT_SIZE, "cell %" PRId64 ", %s, ", path.cell, name);
    if (update == atomics_cell_updates(spec)) {
        snprintf(buffer + used, INPUT_TEXT_SIZE - used, "starting at %s",
                 format_state(spec, path, history->transitions[update].left, one));
        return;
    }
    int64_t index = update * spec->cells + path.cell;
    format_state(spec, path, track_state(spec, path, history->tensors->operands, index), one);
    format_state(spec, path, track_state(spec, path, history->tensors->expected, index), other);
    bool swaps = spec->operation == ATOMIC_CAS;
    snprintf(buffer + used, INPUT_TEXT_SIZE - used,
             "thread %" PRId64 ", step %" PRId64 ", operand %s%s%s", update / spec->steps,
             update % spec->steps, one, swaps ? ", expecting " : "", swaps ? other : "");
}

/* With one thread the order is known, and so is the value that was due. */
static void report_sequence(const atomics_history *history, track path, int32_t witness,
                            finding found) {
    const atomics_case *spec = history->spec;
    int64_t count = atomics_cell_updates(spec);
    int64_t previous = witness > 0 ? witness - 1 : count;
    char input[INPUT_TEXT_SIZE];
    char want[STATE_TEXT_SIZE];
    char before[STATE_TEXT_SIZE];
    describe_update(history, path, previous, input);
    found.input = input;
    found.want = format_state(spec, path, history->transitions[previous].left, want);
    if (previous == count) {
        verdict_fail(history->run->verdict, &found,
                     "the first update did not return what the cell started with");
        return;
    }
    verdict_fail(history->run->verdict, &found, "after %s on a cell that held %s, %s",
                 spec->subject->op,
                 format_state(spec, path, history->transitions[previous].found, before),
                 witness == count ? "the cell is wrong" : "the next update returned another value");
}

static void report_race(const atomics_history *history, track path, order_result result,
                        finding found) {
    int64_t count = atomics_cell_updates(history->spec);
    cell_state value = history->transitions[result.witness].found;
    int64_t times_found = 0;
    int64_t times_left = 0;
    for (int64_t i = 0; i <= count; i++) {
        times_found += cell_state_equal(history->transitions[i].found, value);
        times_left += cell_state_equal(history->transitions[i].left, value);
    }
    char input[INPUT_TEXT_SIZE];
    describe_update(history, path, result.witness, input);
    found.input = input;
    found.want = "old values that form one order";
    if (result.flaw == ORDER_DETACHED) {
        verdict_fail(history->run->verdict, &found,
                     "an update returned %s, which no chain of updates from the start reaches",
                     found.got);
        return;
    }
    verdict_fail(history->run->verdict, &found,
                 "the updates fit no serial order: the cell was seen to hold %s %" PRId64
                 " time(s), but came to hold it %" PRId64 " time(s)",
                 found.got, times_found, times_left);
}

void track_report(const atomics_history *history, track path, order_result result, finding found) {
    char got[STATE_TEXT_SIZE];
    found.got = format_state(history->spec, path, history->transitions[result.witness].found, got);
    if (history->spec->threads > 1) {
        report_race(history, path, result, found);
    } else {
        report_sequence(history, path, result.witness, found);
    }
}
