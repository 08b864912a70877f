#include "suites/families/atomics/plan.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* `word` must be among the space-separated `words`, none of which is the start of another. */
static int position_among(const char *words, const char *word) {
    int position = 0;
    for (; strncmp(words, word, strlen(word)) != 0; position++) {
        words += strcspn(words, " ") + 1;
    }
    return position;
}

atomics_plan atomics_plan_of(const test_case *subject) {
    atomics_plan plan = {
        .subject = subject,
        .type = subject->type,
        .operation = position_among(ATOMICS_OPERATIONS, subject->op),
        .data = position_among(ATOMICS_DATA, case_text(subject, "data")),
        .first_part = case_is(subject, "part", "imag") ? 1 : 0,
        .last_part = case_is(subject, "part", "real") ? 0 : 1,
        .whole = case_is(subject, "part", "whole"),
        .pinned = case_has(subject, "values") || case_has(subject, "operand"),
        .cells = case_count(subject, "cells"),
        .threads = case_count(subject, "threads"),
        .steps = case_count(subject, "steps"),
    };
    plan.cell_view = view_vector(plan.type, plan.cells);
    plan.cell_view.strides[0] = strtoll(case_text(subject, "stride"), NULL, 10);
    plan.cell_view.misalignment = case_count(subject, "offset");
    return plan;
}

const char *atomics_format(const atomics_plan *plan, uint64_t bits,
                           char buffer[ELEMENT_TEXT_SIZE]) {
    if (isnan(atomic_value(plan->type->component, bits))) {
        snprintf(buffer, ELEMENT_TEXT_SIZE, "nan(0x%" PRIx64 ")", bits);
        return buffer;
    }
    return element_format(plan->type->component, &bits, buffer);
}
