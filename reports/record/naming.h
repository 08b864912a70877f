/* Names under which results are shown and matched between runs. */
#ifndef REPORTS_RECORD_NAMING_H
#define REPORTS_RECORD_NAMING_H

#include <jansson.h>
#include <stdbool.h>

/* Whether any target of the record ran on more than one device. */
bool record_spans_devices(const json_t *header);

/* `stem`, which is the id or a part of it, then "/device=N" if asked for, and "/variant=V" unless
 * that is machine code. For the caller to free. */
char *result_title(const char *stem, const json_t *result, bool with_device);

/* The label of the result's target, for the caller to free. */
char *result_label(const json_t *result);

#endif
