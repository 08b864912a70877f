/* A verdict on each GPU of some records: by itself, beside its peers and against an earlier run.
 * Each record is read twice and only one is held at a time. */
#ifndef REPORTS_GATES_FLEET_FLEET_H
#define REPORTS_GATES_FLEET_FLEET_H

#include "reports/gates/compare/comparison.h"
#include "reports/gates/fleet/places.h"
#include "reports/record/score.h"

/* Owns its texts, which are NULL where they do not apply. */
typedef struct fleet_device {
    outcome code;
    char *place;
    char *host;
    char *identity; /* the UUID, or without a GPU the host's name */
    char *model;
    char *driver;
    char *results;
    char *peers;
    char *against;
    char *health;
    char *changes[2]; /* by markup: what changed since the earlier run, for the first few */
} fleet_device;

typedef struct fleet {
    fleet_device *devices;
    size_t count;
    gate_verdict gate; /* the worst outcome, and what peers and the earlier run object to */
    /* Set by the caller, which hears of each comparison with the earlier run: to add it to `gate`,
     * and to fill in `changes` if `detailed`. */
    void (*compared)(struct fleet *judged, fleet_device *gpu, const comparison *found,
                     bool detailed);
} fleet;

/* `old` may be empty. A record that cannot be read is listed as a device, and so is a GPU that only
 * `old` has. Fails if the records are not of one plan, if one is named twice, or if two on one side
 * are of the same GPU. Free it even then. */
bool fleet_assess(fleet *judged, const places *nodes, const places *old, const compare_rules *rules,
                  problem *why);

void fleet_free(fleet *judged);

#endif
