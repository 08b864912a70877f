/* A plain walk over a view's logical indices. */
#ifndef REFERENCE_WALK_H
#define REFERENCE_WALK_H

#include "core/view.h"

/* view_position of each of the `count` logical indices from `first`. */
void walk_positions(const view *tensor, int64_t first, int count, int64_t *positions);

#endif
