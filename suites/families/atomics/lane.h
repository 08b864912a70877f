/* One lane of a cell's history, and the finding that says what is wrong with it. */
#ifndef SUITES_FAMILIES_ATOMICS_LANE_H
#define SUITES_FAMILIES_ATOMICS_LANE_H

#include "suites/families/atomics/history.h"

/* What has one order of its own: a part of a cell, or both parts together. */
typedef struct lane {
    int64_t cell;
    int first_part;
    int last_part;
} lane;

static inline cell_state lane_state(const atomics_plan *plan, lane path, const void *array,
                                    int64_t index) {
    cell_state state = {{0, 0}};
    for (int part = path.first_part; part <= path.last_part; part++) {
        state.part[part] = atomics_load(plan, array, index, part);
    }
    return state;
}

/* Completes `found`, which has its kind and share, and adds it to the verdict. The history must
 * hold the lane's transitions, in which `result` is a flaw. */
void lane_report(const atomics_history *history, lane path, order_result result, finding found);

#endif
