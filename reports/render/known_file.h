/* Writes failures as a known-findings file, for a person to widen and explain. */
#ifndef REPORTS_RENDER_KNOWN_FILE_H
#define REPORTS_RENDER_KNOWN_FILE_H

#include "core/result.h"

#include <stdio.h>

enum { KNOWN_FILE_VERSION = 1 };

/* The failure of a user's file, not of the target, when a witness passes. */
#define KIND_STALE_KNOWN_FINDING "stale-known-finding"

/* A row for each finding of the results. The caller checks the stream for errors. */
void known_file_write(FILE *out, const json_t *header, const case_result *results, size_t count);

#endif
