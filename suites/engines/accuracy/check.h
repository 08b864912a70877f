/* Checks an element-wise function at given points. */
#ifndef SUITES_ENGINES_ACCURACY_CHECK_H
#define SUITES_ENGINES_ACCURACY_CHECK_H

#include "suites/engines/accuracy/call.h"
#include "suites/engines/accuracy/judge.h"

/* Follows the target's promises about accuracy, range and subnormals for the open call. A rule
 * with a judge of its own is left as it is. */
void point_rule_follow_promises(point_rule *rule, const trial *run);

/* Runs an open call on `count` points, at least one, and fills in the verdict. Where the call is
 * longer, the points repeat, and a result is judged again only if its bits differ. */
void check_points(point_call *call, const point_rule *rule, const point *points, int64_t count);

#endif
