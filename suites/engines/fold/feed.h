/* Turns a source into a tensor's storage. */
#ifndef SUITES_ENGINES_FOLD_FEED_H
#define SUITES_ENGINES_FOLD_FEED_H

#include "suites/engines/fold/source.h"

/* Below this many elements, waking other threads costs more than it saves. */
enum { PARALLEL_FROM = 1 << 16 };

/* A tensor_filler whose context is a source. Gaps get the source's spoiler. */
void feed_storage(void *context, int64_t first, int64_t count, void *chunk);

#endif
