/* Says what sets the cases that failed in a hunt apart from those that passed. */
#ifndef RUNNER_CLI_COMMON_TRAITS_H
#define RUNNER_CLI_COMMON_TRAITS_H

#include "suites/case.h"

/* Cases of one operation and dtype. */
typedef struct case_sample {
    test_case *cases;
    size_t count;
} case_sample;

/* A clause, for the caller to free. It names only what every failure has and chance would not
 * explain. There must be a failure. */
char *traits_in_common(const case_sample *failed, const case_sample *passed);

#endif
