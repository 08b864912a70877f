/* What the operating system says of this machine. */
#ifndef RUNNER_DEVICE_MACHINE_H
#define RUNNER_DEVICE_MACHINE_H

#include <stdbool.h>
#include <stddef.h>

void machine_cpu_name(char *name, size_t size);
int machine_cores(void);

/* Physical memory, or the control group's limit if that is lower. */
size_t machine_memory_bytes(void);

/* What could be had now without swapping. */
size_t machine_available_bytes(void);

/* The NVIDIA kernel module's version, or "". */
void machine_gpu_driver(char *version, size_t size);

/* Whether this process was given an NVIDIA device file, and whether a card is on the bus. */
bool machine_has_gpu_file(void);
bool machine_has_gpu_card(void);

#endif
