/* What the last call left in its outputs, whatever they should hold. Each function returns false
 * with the cause in the verdict. */
#ifndef RUNNER_WORKER_OUTPUTS_H
#define RUNNER_WORKER_OUTPUTS_H

#include "runner/worker/trial.h"

/* Start from {0}. */
typedef struct output_scan {
    uint64_t digest; /* of all outputs, in logical order */
    int64_t elements;
    int64_t poisoned; /* elements of which a part holds the call's poison */
    int first_handle; /* of the first of those */
    int64_t first_index;
    uint8_t *marks; /* a bit for each element, set if it is poisoned; NULL until one is */
} output_scan;

/* Finds where the outputs are, now that the target may have swapped them for tensors of its own. */
bool outputs_locate(worker_trial *live);

/* Queues the checksum of their storage. False only sets the device's error. */
bool outputs_checksum(const worker_trial *live, uint64_t *to);

/* Given the scan of an earlier call, it counts only the elements that were poisoned in both. */
bool outputs_scan(worker_trial *live, output_scan *scan);

/* The gaps between the elements of a strided output must hold what they held before the call. */
bool outputs_check_gaps(worker_trial *live);

#endif
