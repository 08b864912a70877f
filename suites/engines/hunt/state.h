/* All that a hunt has learned. It holds no pointers, so it travels between the supervisor and the
 * worker as it is, and a hunt goes on in slices. */
#ifndef SUITES_ENGINES_HUNT_STATE_H
#define SUITES_ENGINES_HUNT_STATE_H

#include "suites/engines/accuracy/judge.h"

#include <jansson.h>

enum { HUNT_WORST_KEPT = 5, HUNT_LEADS = 2048 };

/* A point that MPFR has judged. */
typedef struct hunt_find {
    bool found;
    double error;
    point at, got, want;
} hunt_find;

/* The worst point that the screen has seen in some neighbourhoods, as a place to look further. */
typedef struct hunt_lead {
    point at;
    double error;   /* 0 if there is none yet */
    uint64_t round; /* in which it last grew */
} hunt_lead;

/* Start from {0} and `limit`. */
typedef struct hunt_state {
    double limit;
    char limit_text[64]; /* after the target's promises */
    bool skipped_subnormals;
    bool screened_on_gpu;
    int boxes, box_points; /* of each round; 0 until the first pass is done */
    uint64_t rounds;
    uint64_t screened;
    uint64_t beyond; /* by the screen's count */
    uint64_t audited;
    uint64_t probes, probes_declined; /* that the rule covers, and that the screen left out */
    double seconds;
    hunt_find worst[HUNT_WORST_KEPT]; /* by error, each of another magnitude */
    hunt_find failed[POINT_FAILURE_COUNT];
    hunt_lead leads[HUNT_LEADS];
} hunt_state;

static inline bool hunt_has_begun(const hunt_state *state) {
    return state->boxes > 0;
}

/* How many inputs the function has, if they are few enough to try them all; else 0. */
uint64_t hunt_input_count(const math_function *function, const dtype *type);

/* Whether a point with this error would be among the worst. */
bool hunt_would_keep(const hunt_state *state, const point *at, double error);

void hunt_record(hunt_state *state, const point *at, const point *got, const truth *want,
                 const judgement *judged);
void hunt_follow(hunt_state *state, const point *at, double error);

bool hunt_found_failure(const hunt_state *state);

/* The largest error of all, which is infinite after a wrong special value. */
const hunt_find *hunt_worst(const hunt_state *state);

json_t *hunt_state_to_json(const hunt_state *state);
bool hunt_state_from_json(const json_t *source, hunt_state *state);

#endif
