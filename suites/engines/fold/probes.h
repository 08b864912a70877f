/* Extra calls with a few marks written at the edges of vectors, warps and blocks, where elements
 * get lost. They see single elements where the main call cannot. */
#ifndef SUITES_ENGINES_FOLD_PROBES_H
#define SUITES_ENGINES_FOLD_PROBES_H

#include "suites/engines/fold/case.h"

/* Makes up to `passes` calls, and leaves the input holding the case's data. False on a failure.
 *
 * Min and max need exact data, through which a winner moves; with `ties`, some rows have two
 * winners. Sums and products get marks among identities, which any accumulator holds exactly. */
bool probes_run(const fold_case *check, int64_t passes, bool ties);

#endif
