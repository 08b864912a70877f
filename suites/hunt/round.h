/* One round of a hunt: choose boxes, call the target, screen, then confirm and audit with MPFR. As
 * with the trial's methods, false means that the verdict has the cause. */
#ifndef SUITES_HUNT_ROUND_H
#define SUITES_HUNT_ROUND_H

#include "suites/accuracy/call.h"
#include "suites/hunt/boxes.h"

/* The caller sets the members down to `in_order`. */
typedef struct hunter {
    trial *run;
    const point_family *kin;
    hunt_state *state;
    point_rule rule;
    bool in_order;

    point_call call;
    screen_job job;
    screen_box *boxes;
    screen_report *reports;
    result_block
        results; /* of the whole call for the CPU's screen, and of one point for the GPU's */
} hunter;

/* Sets all of the job that follows from the rule. `bits` must be set. */
void screen_job_describe(screen_job *job, const point_rule *rule);

/* Opens and allocates the call that every round repeats. */
bool hunter_prepare(hunter *self);

bool hunter_round(hunter *self);

#endif
