/* Atomic updates of the parts of complex numbers. */
#include "core/memory.h"
#include "core/text.h"
#include "suites/families/atomics/case.h"
#include "suites/families/atomics/check.h"
#include "suites/families/atomics/settle.h"

#include <inttypes.h>

static const table_key keys[] = {
    {"part", KEY_WORD, "both", "real imag both whole",
     "what is updated: one part, each part on its own, or the whole value in one operation"},
    {"method", KEY_WORD, "direct", "direct cas-loop",
     "the library's own operation, or a loop over its compare-and-swap"},
    {"space", KEY_WORD, "global", "global shared", "the GPU memory that holds the cells"},
    {"cells", KEY_COUNT, "1", NULL, "how many complex numbers are updated"},
    {"threads", KEY_COUNT, NULL, NULL, "threads for each cell: 4, or 1 with values"},
    {"steps", KEY_COUNT, NULL, NULL, "updates by each thread: 2^14 / threads, or 1 for one thread"},
    {"stride", KEY_TEXT, "1", NULL, "elements from one cell to the next; may be negative"},
    {"offset", KEY_COUNT, "0", NULL, "elements from a 256-byte boundary to the cells"},
    {"data", KEY_WORD, "exact", ATOMICS_DATA, "how cells and operands are drawn"},
    {"values", KEY_DATA, NULL, NULL, "what the cells start with"},
    {"operand", KEY_DATA, NULL, NULL, "the operand of every update"},
    {"expect", KEY_EXPECT, NULL, NULL, "what the cells end with, given values and operand"},
    {0},
};

static const promise_key promises[] = {
    /* `atomic`: both parts change in one step, so no update finds a mixture of two others. */
    {"pair", KEY_WORD, "atomic torn"},
    /* What min and max make of a NaN, in the cell or as the operand. */
    {"nan", KEY_WORD, "propagate ignore"},
    /* `ordered`: min and max take -0 to be less than +0. */
    {"zeros", KEY_WORD, "ordered equal"},
    {0},
};

static double cost(const test_case *subject) {
    atomics_case spec = atomics_case_of(subject);
    return 1e-3 + 2e-7 * (double)atomics_updates(&spec);
}

/* A race that shows once in a few updates would seldom show again, so contended cases stay long. */
static bool may_lower(const test_case *subject, const char *key, int64_t count) {
    if (text_equal(key, "cells")) {
        return !case_has(subject, "values");
    }
    int64_t threads = text_equal(key, "threads") ? count : case_count(subject, "threads");
    int64_t steps = text_equal(key, "steps") ? count : case_count(subject, "steps");
    return threads == 1 || threads * steps >= 4096;
}

static bool shrink(test_case *copy, uint64_t seed, int attempt) {
    (void)seed;
    static const char *const counts[] = {"cells", "threads", "steps"};
    static const char *const options[] = {"stride", "offset", "space", "method"};
    static const int64_t divisors[] = {INT64_MAX, 16, 2};
    size_t variant = (size_t)attempt;
    for (size_t i = 0; i < COUNT_OF(divisors) * COUNT_OF(counts); i++) {
        const char *key = counts[i % COUNT_OF(counts)];
        int64_t count = case_count(copy, key);
        int64_t fewer = 1 + (count - 1) / divisors[i / COUNT_OF(counts)];
        if (fewer < count && may_lower(copy, key, fewer) && variant-- == 0) {
            case_set(copy, key, "%" PRId64, fewer);
            case_unset(copy, "expect");
            return true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (case_has(copy, options[i]) && variant-- == 0) {
            case_unset(copy, options[i]);
            return true;
        }
    }
    return false;
}

const family family_atomics = {
    .name = "atomics",
    .summary = "atomic updates of the parts of complex numbers",
    .operations = ATOMICS_OPERATIONS,
    .keys = keys,
    .promises = promises,
    .settle = atomics_settle,
    .cost = cost,
    .check = atomics_check,
    .shrink = shrink,
};
