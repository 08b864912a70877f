/* Reads the promises that a target made for a call. */
#ifndef SUITES_PROMISES_H
#define SUITES_PROMISES_H

#include "core/text.h"
#include "suites/case.h"

/* Adds the space-separated "name=value" pairs of `written` to the object `promises`, in their
 * settled spelling. A pair that only other families know is dropped. One that no family knows is
 * refused, unless `from_newer_target`. `asked` is NULL if no family is being asked yet. */
bool promises_read(const family *asked, const char *written, bool from_newer_target,
                   json_t *promises, problem *why);

/* The values of --promise as one text for promises_read, for the caller to free. NULL, with the
 * cause, if one is misspelt. */
char *promises_of_user(word_list given, problem *why);

/* Those of the user's pairs that mean something to this family, for the caller to free. */
char *promises_of_family(const family *asked, const char *written);

/* Refuses a pair of the user's that is not among `known`, which promises_of_family gave. */
bool promises_require_known(const char *written, const char *known, problem *why);

#endif
