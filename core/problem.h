/* Errors travel as a false return value and a message for the user. */
#ifndef CORE_PROBLEM_H
#define CORE_PROBLEM_H

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* The exit codes of every command. */
typedef enum outcome {
    OUTCOME_HELD = 0,
    OUTCOME_FINDINGS = 1,
    OUTCOME_BAD_INPUT = 2,
    OUTCOME_COULD_NOT = 3
} outcome;

typedef struct problem {
    char text[2048];
    bool environmental;  /* the machine is at fault, not the user's input */
    const char *subject; /* the table key at fault, if one is; static */
} problem;

/* Each sets the message and returns false, so that `return problem_set(...)` reports a failure. */
PRINTF_LIKE(2) bool problem_set(problem *why, const char *format, ...);
PRINTF_LIKE(2) bool problem_environment(problem *why, const char *format, ...);
PRINTF_LIKE(3) bool problem_with_key(problem *why, const char *key, const char *format, ...);

/* Puts context, such as "file:line: ", before the message. Returns false. */
PRINTF_LIKE(2) bool problem_prefix(problem *why, const char *format, ...);

outcome problem_outcome(const problem *why);

/* A finding outranks an undecided run, and that one that held. */
static inline outcome outcome_worse(outcome one, outcome other) {
    return one == OUTCOME_FINDINGS || other == OUTCOME_HELD ? one : other;
}

#endif
