/* What `--target [LABEL=]NAME_OR_PATH[:OPTIONS]` names. */
#ifndef RUNNER_SUPERVISOR_TARGET_SPEC_H
#define RUNNER_SUPERVISOR_TARGET_SPEC_H

#include "core/problem.h"

/* A label starts every id, so it must be as safe in a shell and in TAP as the rest. */
#define TARGET_LABEL_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._+-"

/* Owns its strings. */
typedef struct target_spec {
    char *written;
    char *label; /* NULL to use the name that the target declares */
    char *path;
    char *options;
    bool bundled;
    bool adapter; /* a Python file */
} target_spec;

/* Free the target even if this fails. */
bool target_spec_parse(const char *written, target_spec *target, problem *why);
void target_spec_free(target_spec *target);

/* The bundled targets' names, sorted and space-separated, for the caller to free. */
char *target_spec_bundled_names(void);

#endif
