/* The faults that a planted target offers. */
#ifndef RUNNER_WORKER_FAULT_LIST_H
#define RUNNER_WORKER_FAULT_LIST_H

#include <jansson.h>

/* A new array of objects with `fault`, `class`, `summary` and, unless the fault spoils every call,
 * `family`. It is empty unless `path` is a planted target that is loaded. */
json_t *fault_list_of(const char *path);

#endif
