/* The greatest or least of a run of values, and where it occurs. -0 ties with +0. */
#ifndef REFERENCE_EXTREME_H
#define REFERENCE_EXTREME_H

#include "reference/scalars.h"

typedef struct extreme {
    const dtype *type;
    bool least;
    scalar value;  /* leaving NaNs aside */
    int64_t first; /* its lowest and highest index; -1 if there is no such value */
    int64_t last;
    int64_t first_nan;  /* -1 if there is none */
    bool signs_seen[2]; /* whether it occurs with a clear and with a set sign bit */
} extreme;

extreme extreme_start(const dtype *type, bool least);

/* The values have indices from `first_index`. Runs may come in any order. */
void extreme_add(extreme *best, const scalar *values, int count, int64_t first_index);
void extreme_merge(extreme *best, const extreme *other);

#endif
