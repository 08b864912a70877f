/* The GPUs of earlier records, found by UUID. */
#ifndef REPORTS_GATES_FLEET_EARLIER_H
#define REPORTS_GATES_FLEET_EARLIER_H

#include "reports/gates/compare/load.h"
#include "reports/gates/fleet/places.h"

typedef struct earlier {
    const places *records;
    /* {identity: {"record": position, "device": as in its header, "several", "found": bool}} */
    json_t *gpus;
    device_runs loaded;
    size_t loaded_record;
} earlier;

/* The device's UUID, or without a GPU the name of the host. */
const char *identity_of(const json_t *header, const json_t *device);

/* Borrows the records, which must be readable. */
earlier earlier_index(const places *records);

/* That GPU's complete run, which lasts until the next call; or NULL, and why not. */
const snapshot *earlier_find(earlier *past, const char *identity, problem *why);

/* Records without a GPU may share a host, and the last then stands for it. This gives its path, or
 * NULL if there was no choice to make. */
const char *earlier_chosen(const earlier *past, const char *identity);

void earlier_free(earlier *past);

#endif
