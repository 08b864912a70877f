/* NVML's readings before and after a qualification, as its record holds them. */
#ifndef RUNNER_SUPERVISOR_HEALTH_LOG_H
#define RUNNER_SUPERVISOR_HEALTH_LOG_H

#include <jansson.h>

/* Asks a short-lived worker. A new object, as from nvml_read. */
json_t *health_log_read(void);

/* Sets the header's `health`, and gives each GPU of its targets the readings that do not vary. */
void health_log_add(json_t *header, const json_t *before, const json_t *after);

#endif
