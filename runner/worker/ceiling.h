/* What a device can do at best, and whether it is doing so now. Start from {0}. */
#ifndef RUNNER_WORKER_CEILING_H
#define RUNNER_WORKER_CEILING_H

#include "runner/device/device.h"

typedef struct ceiling {
    double rates[TRAFFIC_KINDS]; /* bytes a second, read plus written */
    void *sweep;                 /* several times the size of the cache */
    size_t sweep_bytes;
} ceiling;

/* Measures the rates, the first time that it is called. */
bool ceiling_prepare(ceiling *measured, device *place);
void ceiling_free(ceiling *measured, device *place);

double ceiling_rate(const ceiling *measured);

/* A time that no kernel can beat if it must read `bytes` with a cold cache. It errs far on the
 * short side. With `again`, the rates are first measured anew, in case they were disturbed. */
double ceiling_least_seconds(ceiling *measured, device *place, double bytes, bool again);

/* Queues a read that pushes everything else out of the cache. A write would do that too, but would
 * leave dirty lines for the timed kernel to pay for. */
bool ceiling_flush(const ceiling *measured, device *place);

/* Times fixed work that outlasts a GPU's time slice, so that another tenant shows in it. */
bool ceiling_control(const ceiling *measured, device *place, double *seconds);

#endif
