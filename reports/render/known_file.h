/* Writes failures as a known-findings file, for a person to widen and explain. */
#ifndef REPORTS_RENDER_KNOWN_FILE_H
#define REPORTS_RENDER_KNOWN_FILE_H

#include <jansson.h>
#include <stdio.h>

enum { KNOWN_FILE_VERSION = 1 };

/* The failure of a user's file, not of the target, when a witness passes. */
#define KIND_STALE_KNOWN_FINDING "stale-known-finding"

/* A row for each finding of each of `failures`. The caller checks the stream for errors. */
void known_file_write(FILE *out, const json_t *header, const json_t *failures);

#endif
