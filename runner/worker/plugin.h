/* A target inside the worker: loaded, checked against the ABI, and opened on a device. */
#ifndef RUNNER_WORKER_PLUGIN_H
#define RUNNER_WORKER_PLUGIN_H

#include "core/problem.h"
#include "runner/device/device.h"

#include <assay/target.h>

typedef struct plugin {
    assay_target table; /* a copy at this ABI's size: members that an older table lacks are NULL */
    void *state;
    bool opened;
    char version[ASSAY_TEXT_SIZE];
} plugin;

/* Takes `given`, or else the table of the shared object at `path`, which is never unloaded. */
bool plugin_load(plugin *target, const assay_target *given, const char *path, problem *why);

bool plugin_open(plugin *target, const device *place, const char *options, problem *why);
void plugin_close(plugin *target);

#endif
