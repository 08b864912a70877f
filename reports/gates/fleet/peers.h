/* What GPUs of one kind agree on, and how one of them departs from that. */
#ifndef REPORTS_GATES_FLEET_PEERS_H
#define REPORTS_GATES_FLEET_PEERS_H

#include "reports/gates/compare/snapshot.h"

typedef struct peers peers;

peers *peers_create(void);
void peers_destroy(peers *all);

/* Counts one GPU's run with those of the same model, SM count and memory, which tell MIG profiles
 * apart. Add every run before asking about any. */
void peers_add(peers *all, const snapshot *run);

typedef struct peer_standing {
    char *differences; /* for the caller to free; NULL if there are none */
    size_t peers;
    size_t inconclusive; /* timed cases left unjudged because its control, or its peers', moved */
    bool inexcusable;    /* one of those is past SPEED_EXCUSABLE_RATIO, beside the fastest peer */
} peer_standing;

/* How a run that was added stands among its peers. `threshold` is a fraction. */
peer_standing peers_judge(peers *all, const snapshot *run, double threshold);

#endif
