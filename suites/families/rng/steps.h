/* The steps of a script, as tables write them: `seed 5`, `normal f32 4097 -> 0|105`. */
#ifndef SUITES_FAMILIES_RNG_STEPS_H
#define SUITES_FAMILIES_RNG_STEPS_H

#include "suites/families/rng/request.h"

enum { STEPS_MAX = 36, STEP_TEXT_SIZE = 64 };

typedef struct step {
    char spelling[STEP_TEXT_SIZE]; /* settled, without the expectation */
    char sent[STEP_TEXT_SIZE];     /* as the target gets it: "seed=5" */
    char expected[STEP_TEXT_SIZE]; /* "0", "0|105", "refused" or "gpu-only" */
    bool generates;
    law law;
    int64_t count;
} step;

/* The first step creates the generator. */
typedef struct script {
    step steps[STEPS_MAX];
    int count;
} script;

/* Reads a key of the case. Unless it begins with `create`, a step that creates the case's
 * generator is put first. */
bool script_read(const test_case *subject, const char *key, script *read, problem *why);

/* Reads a key and respells it. */
bool script_settle(test_case *subject, const char *key, script *read, problem *why);

bool step_admits(const step *taken, int32_t status, bool on_gpu);

/* Whether the step must succeed and fill an output. Scripts are compared by these steps alone. */
bool step_yields(const step *taken);

#endif
