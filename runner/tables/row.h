/* One row of a table: the cross product of its lists. */
#ifndef RUNNER_TABLES_ROW_H
#define RUNNER_TABLES_ROW_H

#include "runner/tables/document.h"
#include "suites/case.h"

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
    bool is_outline;   /* it gives no size: each combination is laid over the default sweep */
} row;

/* Checks the row's form. If `of` is one defined operation, the row's `op` is not read. Free the row
 * even if this fails. */
bool row_read(row *swept, const document *file, const node *written, const family *of,
              problem *why);
void row_free(row *swept);

/* Sets the keys of one combination in a case of the row's family, and settles it. The last column
 * varies fastest. */
settlement row_apply(const row *swept, size_t combination, test_case *made, problem *why);

#endif
