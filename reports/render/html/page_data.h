/* What the page's scripts are given, as JSON. */
#ifndef REPORTS_RENDER_HTML_PAGE_DATA_H
#define REPORTS_RENDER_HTML_PAGE_DATA_H

#include "core/text.h"
#include "reports/gates/history/review.h"
#include "reports/record/record.h"

/* How a result counts in the verdict. The scripts list these in the same order. */
typedef enum standing {
    STANDING_FAILED,
    STANDING_ERROR,
    STANDING_KNOWN,
    STANDING_SKIPPED,
    STANDING_PASSED,
    STANDING_COUNT
} standing;

/* Start from {0}; the owner frees `members.data`. */
typedef struct page_data {
    text members; /* of one object, each followed by a comma; safe inside a script element */
    size_t counts[STANDING_COUNT];

} page_data;

/* Reads the record to its end. */
bool page_data_add_record(page_data *data, record_reader *reader, problem *why);

void page_data_add_history(page_data *data, const review *reviewed);

#endif
