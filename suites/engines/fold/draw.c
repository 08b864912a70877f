/* Draws a case of reduce or argmax for a hunt over shapes. */
#include "suites/engines/fold/settle.h"

#include <inttypes.h>

enum { ELEMENTS_MAX = 1 << 19 };

void fold_draw(test_case *subject, dice *rolls, bool one_axis) {
    int rank = dice_chance(rolls, 0.25) ? 1 : 1 + (int)dice_count(rolls, 4);
    layout form = {.input = {.type = subject->type, .rank = rank}};
    dice_shape(rolls, rank, ELEMENTS_MAX * rolls->room, form.input.shape);
    if (!one_axis && dice_chance(rolls, 0.25)) {
        for (int axis = 0; axis < rank; axis++) {
            form.reduced[axis] = dice_chance(rolls, 0.5);
        }
    } else if (dice_chance(rolls, 0.85)) {
        form.reduced[dice_below(rolls, rank)] = true;
    }
    layout_write(subject, &form);
    dice_word(rolls, subject, "layout", dice_chance(rolls, 0.6) ? "row" : LAYOUT_NAMES);
    case_set(subject, "offset", "%" PRId64, dice_offset(rolls));
}
