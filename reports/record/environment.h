/* Where and how a run was made, as a flat list. */
#ifndef REPORTS_RECORD_ENVIRONMENT_H
#define REPORTS_RECORD_ENVIRONMENT_H

#include <jansson.h>

enum { EVERY_DEVICE = -1 };

/* A new object of texts by name, from a record's header. With a device's index it leaves the other
 * devices out. */
json_t *environment_facts(const json_t *header, int device);

#endif
