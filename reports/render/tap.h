/* TAP version 13, in the subset that `prove` reads. The caller checks the stream for errors. */
#ifndef REPORTS_RENDER_TAP_H
#define REPORTS_RENDER_TAP_H

#include "reports/record/record.h"

#include <stdio.h>

void tap_write_header(FILE *out, const json_t *header);
void tap_write_result(FILE *out, const json_t *header, size_t number, const case_result *result);

/* Bails out if there are troubles, since `prove` would pass a run of only skips. */
void tap_write_footer(FILE *out, const score *counted, const json_t *troubles);

/* All of a stored record. */
void tap_write(record_reader *reader, FILE *out);

#endif
