/* How much of the tables a run takes. Each tier includes those before it. */
#ifndef SUITES_TIER_H
#define SUITES_TIER_H

#include "core/text.h"

#define TIER_NAMES "smoke standard full"
typedef enum tier { TIER_SMOKE, TIER_STANDARD, TIER_FULL } tier;

static inline tier tier_named(const char *name) {
    return text_equal(name, "smoke")  ? TIER_SMOKE
           : text_equal(name, "full") ? TIER_FULL
                                      : TIER_STANDARD;
}

#endif
