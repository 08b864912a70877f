/* A target inside the worker: loaded, checked against the ABI, and opened on a device. */
#ifndef RUNNER_WORKER_PLUGIN_H
#define RUNNER_WORKER_PLUGIN_H

#include "core/problem.h"
#include "runner/device/device.h"

#include <assay/target.h>
#include <fenv.h>

typedef struct plugin {
    assay_target table; /* a copy at this ABI's size: members that an older table lacks are NULL */
    void *state;
    bool opened;
    /* The target keeps its own floating-point mode. One built with fast math turns on flushing to
     * zero as it loads, under which the references would agree with its flushed results. */
    fenv_t mode;
    char version[ASSAY_TEXT_SIZE];
} plugin;

/* Takes `given`, or else the table of the shared object at `path`, which is never unloaded. */
bool plugin_load(plugin *target, const assay_target *given, const char *path, problem *why);

bool plugin_open(plugin *target, const device *place, const char *options, problem *why);

/* Calls one of the table's callbacks, in the target's mode. A NULL callback succeeds. */
assay_status plugin_call(plugin *target, assay_status (*callback)(assay_call *), assay_call *call);
void plugin_release(plugin *target, assay_call *call);

/* Puts OpenMP's threads, which the target may have started or used, back in the default mode. */
void plugin_reclaim_threads(void);

void plugin_close(plugin *target);

#endif
