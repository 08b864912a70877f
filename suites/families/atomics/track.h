/* One track of a cell's history, and the finding that says what is wrong with it. */
#ifndef SUITES_FAMILIES_ATOMICS_TRACK_H
#define SUITES_FAMILIES_ATOMICS_TRACK_H

#include "suites/families/atomics/history.h"

/* What has one order of its own: a part of a cell, or both parts together. */
typedef struct track {
    int64_t cell;
    int first_part;
    int last_part;
} track;

static inline cell_state track_state(const atomics_case *spec, track path, const void *array,
                                     int64_t index) {
    cell_state state = {{0, 0}};
    for (int part = path.first_part; part <= path.last_part; part++) {
        state.part[part] = atomics_load(spec, array, index, part);
    }
    return state;
}

/* Completes `found`, which has its kind and share, and adds it to the verdict. The history must
 * hold the track's transitions, in which `result` is a flaw. */
void track_report(const atomics_history *history, track path, order_result result, finding found);

#endif
