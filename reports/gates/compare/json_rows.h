/* Reads a JSON object that has one long array, an element at a time: as a whole tree, a file of
 * 100,000 benchmarks would take a gigabyte. */
#ifndef REPORTS_GATES_COMPARE_JSON_ROWS_H
#define REPORTS_GATES_COMPARE_JSON_ROWS_H

#include "core/problem.h"

#include <jansson.h>

typedef struct row_reader {
    const char *array_name;
    bool (*take)(void *context, const json_t *row, problem *why);
    void *context;
    json_t *members; /* gets the object's members, with the long array left empty */
} row_reader;

/* Accepts a byte order mark, and the bare NaN and Infinity that Google Benchmark writes, which
 * become null. Every number is a real. Errors name the file and line. */
bool json_rows_read(const char *path, const row_reader *reader, problem *why);

#endif
