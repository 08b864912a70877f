/* GPUs' health, read through NVML, which is loaded at run time and only ever asked. */
#ifndef RUNNER_DEVICE_NVML_H
#define RUNNER_DEVICE_NVML_H

#include <jansson.h>

/* A new object: {"gpus": {UUID: readings}}, or {"absent": the reason}. A reading that a GPU does
 * not support is left out. docs/records.md names the readings. */
json_t *nvml_read(void);

#endif
