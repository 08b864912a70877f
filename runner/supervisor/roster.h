/* The targets of a run, and a worker for each on each of its devices. */
#ifndef RUNNER_SUPERVISOR_ROSTER_H
#define RUNNER_SUPERVISOR_ROSTER_H

#include "runner/supervisor/link.h"
#include "runner/supervisor/settings.h"

enum { TARGETS_MAX = 32 };

typedef struct entrant {
    target_spec spec;
    char *label;
    char *families; /* NULL for all */
    bool on_gpu;
} entrant;

typedef struct seat {
    size_t entrant;
    int device;
    size_t lane; /* seats of one lane take turns; lanes run side by side */
    worker_link *link;
    json_t *entry; /* for the record's header, once opened */
} seat;

typedef struct roster {
    entrant entrants[TARGETS_MAX];
    size_t entrant_count;
    seat *seats;
    size_t seat_count;
    size_t lane_count;
    bool by_default; /* the user named no target */
    json_t *notices;
    char *promises;
    link_options options;
} roster;

/* Loads the named targets, or the default ones, which asks for the GPUs but opens none. Free the
 * roster even if this fails. */
bool roster_choose(roster *team, const run_settings *settings, problem *why);

/* Opens a seat for each target that `wanted` has a bit for, on each device. */
bool roster_open(roster *team, const run_settings *settings, uint32_t wanted, problem *why);

/* Ends the workers of a lane's opened seats, and starts fresh ones if `again`. */
void roster_renew(const roster *team, size_t lane, bool again);

void roster_free(roster *team);

#endif
