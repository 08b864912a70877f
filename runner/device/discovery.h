/* Finds GPUs. Only a worker may call these, since they load CUDA. */
#ifndef RUNNER_DEVICE_DISCOVERY_H
#define RUNNER_DEVICE_DISCOVERY_H

#include "core/problem.h"
#include "runner/device/device.h"

#include <jansson.h>

/* `module` is the path of the CUDA module, which a build without nvcc lacks. With no GPU this gives
 * true, a count of 0 and the reason in `why`. A GPU that is present but unusable gives false. */
bool discovery_count_gpus(const char *module, int *count, problem *why);

device *discovery_open_gpu(const char *module, int index, problem *why);

/* The device as a record's header has it. */
json_t *device_to_json(const device *described);

#endif
