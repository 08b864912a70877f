#include "core/problem.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void describe(problem *why, bool environmental, const char *subject, const char *format,
                     va_list arguments) {
    /* The arguments may point into the message that is being replaced. */
    problem next = {.environmental = environmental, .subject = subject};
    vsnprintf(next.text, sizeof next.text, format, arguments);
    *why = next;
}

bool problem_set(problem *why, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    describe(why, false, NULL, format, arguments);
    va_end(arguments);
    return false;
}

bool problem_environment(problem *why, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    describe(why, true, NULL, format, arguments);
    va_end(arguments);
    return false;
}

bool problem_with_key(problem *why, const char *key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    describe(why, false, key, format, arguments);
    va_end(arguments);
    return false;
}

bool problem_prefix(problem *why, const char *format, ...) {
    problem inner = *why;
    va_list arguments;
    va_start(arguments, format);
    describe(why, inner.environmental, inner.subject, format, arguments);
    va_end(arguments);
    size_t used = strlen(why->text);
    snprintf(why->text + used, sizeof why->text - used, "%.*s", (int)(sizeof why->text - used - 1),
             inner.text);
    return false;
}

outcome problem_outcome(const problem *why) {
    return why->environmental ? OUTCOME_COULD_NOT : OUTCOME_BAD_INPUT;
}
