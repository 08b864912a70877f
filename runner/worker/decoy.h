/* Changes a few elements of every input, in place, and changes them back. A kernel that remembers a
 * result by its pointers, or by a sample of its input, does not notice. */
#ifndef RUNNER_WORKER_DECOY_H
#define RUNNER_WORKER_DECOY_H

#include "runner/worker/trial.h"

/* Whether the call has an input element to change, and an output element to show it. */
bool decoy_is_possible(const worker_trial *live);

/* The elements follow from the case's seed and `number`. They become copies of other elements,
 * which leaves the data of the same kind, or with `extreme` values that change nearly any result.
 */
bool decoy_plant(worker_trial *live, uint64_t number, bool extreme);
bool decoy_remove(worker_trial *live, uint64_t number);

#endif
