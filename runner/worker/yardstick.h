/* What a device can do at best, and whether it is doing so now. Start from {0}. */
#ifndef RUNNER_WORKER_YARDSTICK_H
#define RUNNER_WORKER_YARDSTICK_H

#include "runner/device/device.h"

typedef struct yardstick {
    double rates[TRAFFIC_KINDS]; /* bytes a second, read plus written */
    void *sweep;                 /* several times the size of the cache */
    size_t sweep_bytes;
} yardstick;

/* Measures the rates, the first time that it is called. */
bool yardstick_prepare(yardstick *measured, device *place);
void yardstick_free(yardstick *measured, device *place);

double yardstick_ceiling(const yardstick *measured);

/* Queues a read that pushes everything else out of the cache. A write would do that too, but would
 * leave dirty lines for the timed kernel to pay for. */
bool yardstick_flush(const yardstick *measured, device *place);

/* Times fixed work that outlasts a GPU's time slice, so that another tenant shows in it. */
bool yardstick_control(const yardstick *measured, device *place, double *seconds);

#endif
