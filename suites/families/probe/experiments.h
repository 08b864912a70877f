/* Finds out how a target adds and multiplies, from dot products whose terms are chosen so that one
 * property of the arithmetic decides each result. docs/probe.md explains the method. */
#ifndef SUITES_FAMILIES_PROBE_EXPERIMENTS_H
#define SUITES_FAMILIES_PROBE_EXPERIMENTS_H

#include "core/traits.h"
#include "suites/families/probe/dots.h"

enum { EXPERIMENT_LENGTH = 512 };

/* Start from {0}. A trait that does not apply stays empty. */
typedef struct trait_values {
    char of[TRAIT_COUNT][32];
} trait_values;

PRINTF_LIKE(3) void trait_set(trait_values *found, trait_id trait, const char *format, ...);

/* These two need a rig that is open with rows of EXPERIMENT_LENGTH. The first fails the case, and
 * breaks the rig, if a few small whole numbers are not added exactly. */
void experiment_with_whole_numbers(dot_rig *rig);
void experiment_with_rounding(dot_rig *rig, trait_values *found);

#endif
