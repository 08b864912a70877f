/* Runs a worker under NVIDIA's compute-sanitizer, and reads what that reports. */
#ifndef RUNNER_SUPERVISOR_SANITIZER_H
#define RUNNER_SUPERVISOR_SANITIZER_H

#include "core/result.h"
#include "core/text.h"

#define SANITIZER_TOOLS "memcheck racecheck initcheck synccheck"

enum { SANITIZER_WORDS_MAX = 16 };

typedef struct sanitizer sanitizer;

/* Borrows `tool`. NULL, with the cause, if its log cannot be made. */
sanitizer *sanitizer_create(const char *tool, problem *why);
void sanitizer_destroy(sanitizer *self);

/* Stores the words that go before a new worker's own, and gives their number. They are borrowed. */
size_t sanitizer_command(sanitizer *self, const char **words);

/* Whether it has reported something that no result has yet. */
bool sanitizer_has_news(sanitizer *self);

/* Puts that in the result: a fault as a finding of the tool's name, and the sanitizer's own trouble
 * as an error. The worker must have ended, or a report may be cut short. */
void sanitizer_report(sanitizer *self, case_result *result);

#endif
