/* The warnings among what a target prints. Each is given once, however many workers repeat it. */
#ifndef RUNNER_SUPERVISOR_WARNINGS_H
#define RUNNER_SUPERVISOR_WARNINGS_H

#include "core/digest.h"
#include "core/text.h"

enum { WARNINGS_MAX = 20 };

/* Start from {0}. */
typedef struct warning_set {
    uint64_t seen[WARNINGS_MAX + 1];
    size_t count;
    text unshown; /* whole lines, for the owner to take or free */
} warning_set;

/* Lines that differ only in their digits, as by a time or a size, are one warning. */
void warnings_find(warning_set *found, const char *printed);

#endif
