/* One row of a table: the cross product of its lists. */
#ifndef RUNNER_TABLES_ROW_H
#define RUNNER_TABLES_ROW_H

#include "runner/tables/document.h"
#include "runner/tables/tier.h"
#include "suites/family.h"

typedef struct row_column {
    const char *key;
    const node *written;
    node choices;
    char *data; /* of a data key, which is not swept: its items, a line each */
} row_column;

typedef struct row {
    const document *file;
    const node *written;
    const family *of;
    row_column columns[CASE_KEYS_MAX + 2]; /* op, dtype, then the family's keys that are given */
    size_t column_count;
    tier gpu_tier;
    tier host_tier;
    double combinations;
    double data_bytes; /* in each of them */
} row;

/* Checks the row's form. Free the row even if this fails. */
bool row_read(row *swept, const document *file, const node *written, const family *of,
              problem *why);
void row_free(row *swept);

/* Makes and settles one combination; the last column varies fastest. Free the case whatever the
 * outcome. */
settlement row_make_case(const row *swept, size_t combination, test_case *made, problem *why);

#endif
