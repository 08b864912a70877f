/* Chooses where each round of a hunt looks. */
#ifndef SUITES_ENGINES_HUNT_BOXES_H
#define SUITES_ENGINES_HUNT_BOXES_H

#include "suites/engines/accuracy/point_family.h"
#include "suites/engines/hunt/screen.h"
#include "suites/engines/hunt/state.h"

/* The next inputs of a sweep over every bit pattern. The boxes come in a scattered order, so a
 * sweep that is cut short has still been everywhere. */
void boxes_for_sweep(const hunt_state *state, const screen_job *job, screen_box *boxes);

/* Some cover all finite inputs or the round ones, some lie around fresh points of the named
 * regions, and the rest around the leads and the worst finds, at every scale. */
void boxes_for_search(const hunt_state *state, const point_family *kin, const point_rule *rule,
                      const screen_job *job, screen_box *boxes);

#endif
