/* A plain call: a fresh generator is set up and fills its outputs in turn. */
#ifndef SUITES_FAMILIES_RNG_REQUEST_H
#define SUITES_FAMILIES_RNG_REQUEST_H

#include "suites/families/rng/sample.h"
#include "suites/family.h"

#define QUASI_GENERATORS "sobol32 scrambled-sobol32 sobol64 scrambled-sobol64"
#define GENERATORS "own xorwow mrg32k3a mtgp32 mt19937 philox " QUASI_GENERATORS
#define ORDERINGS "default best seeded legacy dynamic quasi"

enum { REQUEST_PIECES_MAX = 8 };

typedef struct request {
    law law;
    const char *generator; /* NULL for the target's own */
    const char *ordering;  /* NULL to leave it unset */
    bool quasi;
    uint64_t seed;
    int64_t offset;
    int64_t size; /* of each dimension */
    int64_t dimensions;
    int64_t blocks; /* a launch shape, or 0 for the target's choice */
    bool on_host;
    /* Sizes that sum to `size`, for as many successive calls. With none there is one call. */
    int piece_count;
    int64_t pieces[REQUEST_PIECES_MAX];
} request;

/* Without a seed of its own, the case gets one below 2^63 that follows from `input_seed`. */
request request_of(const test_case *subject, uint64_t input_seed);

static inline int64_t request_count(const request *asked) {
    return asked->size * asked->dimensions;
}

/* Collects the target's promises about the request, without running it. */
bool request_ask(const request *asked, trial *run);

/* Runs a request that has no pieces, and gives the handle of its output. */
bool request_allocate(const request *asked, trial *run, int *output);

/* Runs the request and reads its values into scratch memory, one dimension after another and with
 * the pieces joined. Succeeds only if all are written and in range. */
bool request_draw(const request *asked, trial *run, sample *drawn);

/* An empty sample that knows its law and origin. */
sample request_sample(const request *asked);

/* `size`, rounded up as the target promised that it needs. */
int64_t request_fitting_size(const trial *run, int64_t size);

/* Whether the target promised that a seed fixes the stream. */
bool request_is_repeatable(const trial *run);

#endif
