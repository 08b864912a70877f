/* What NVML said of a GPU before and after a qualification, from a header's `health`. */
#ifndef REPORTS_RECORD_HEALTH_H
#define REPORTS_RECORD_HEALTH_H

#include <jansson.h>

/* How much a counter rose; 0 if that is not known. `uuid` may be NULL. */
json_int_t health_rise(const json_t *header, const char *uuid, const char *counter);

/* One line, or why there is none to give, for the caller to free. NULL if health was not asked for.
 */
char *health_summary(const json_t *header, const char *uuid);

#endif
