/* One record from several: the shards of a run, or the stages of a qualification. */
#ifndef REPORTS_GATES_FLEET_JOIN_H
#define REPORTS_GATES_FLEET_JOIN_H

#include "reports/gates/fleet/places.h"

/* The first part's header, with the results planned, the targets and the notices of them all. A new
 * object. The parts must be readable. */
json_t *join_header(const places *parts);

/* Writes the header, every part's results and a footer to the folder's record, which appears whole
 * or not at all. Refuses an incomplete part, and a result that two parts have. `troubles`, an array
 * or NULL, are added to those of the parts. */
bool join_write(const places *parts, const json_t *header, const json_t *troubles,
                const char *folder, problem *why);

/* Copies a record as it is, complete or not, in the same way. */
bool join_copy(const char *source, const char *folder, problem *why);

bool places_hold_shards(const places *parts);

/* Joins shards. Refuses, by name, one that is missing, repeated or of another run. */
bool shards_merge(const places *parts, const char *folder, problem *why);

#endif
