/* Known bits that fill a device's free memory during a soak. */
#ifndef RUNNER_WORKER_BALLAST_H
#define RUNNER_WORKER_BALLAST_H

#include "core/verdict.h"
#include "runner/device/device.h"

enum { BALLAST_PIECE = 16 << 20 };

/* Start from {0}. Every piece holds the same seeded words. */
typedef struct ballast {
    void **pieces;
    size_t count;
    uint64_t seed;
} ballast;

/* How much to hold: most of a GPU, less room for the cases, and only a token amount on a host. */
size_t ballast_size_for(const device *place);

/* Takes up to `bytes`, as far as they are to be had, and writes all that it holds afresh. */
bool ballast_fill(ballast *held, device *place, size_t bytes, uint64_t seed, verdict *judged);

/* A changed bit is a finding that gives its address. Sets the metric `bytes`. */
bool ballast_verify(const ballast *held, device *place, verdict *judged);

void ballast_free(ballast *held, device *place);

#endif
