/* Calls the target on part of a hunt's next step, so that the supervisor can find by halving which
 * input makes it crash, hang or break a guard. */
#ifndef SUITES_ENGINES_HUNT_SUSPECTS_H
#define SUITES_ENGINES_HUNT_SUSPECTS_H

#include "suites/engines/hunt/round.h"

/* Gives the point at `first`, as a list of one, or NULL if the target failed on the `count` points
 * from there. With a count of 0 it is not called. */
json_t *suspects_try(hunter *self, int64_t first, int64_t count);

#endif
