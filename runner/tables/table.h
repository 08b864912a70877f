/* Turns a table's rows into cases. The format is in docs/tables.md. */
#ifndef RUNNER_TABLES_TABLE_H
#define RUNNER_TABLES_TABLE_H

#include "runner/tables/definitions.h"

enum { TABLE_VERSION = 1, CASES_MAX = 1000000, CASE_DATA_MAX = 64 << 20 };

typedef struct listed_case {
    test_case subject;
    char *name;
    const char *suite; /* what to say on a command line to load it again */
    tier gpu_tier;     /* the smallest tier that has it */
    tier host_tier;
} listed_case;

/* Cases in the order first seen, each once. Start from {0}. */
typedef struct case_list {
    listed_case *cases;
    size_t count;
    json_t *places;  /* name to index */
    json_t *sharers; /* name to the set of suites that have it, for a case that came twice */
    double expanded; /* cases so far, and the bytes of their data, for the limits */
    double data_bytes;
    definition_list definitions; /* which the cases borrow */
    bool timed;                  /* set before loading: default sweeps give cases to time */
} case_list;

/* Adds the cases of the file at `path`. They borrow `suite`. */
bool table_load(case_list *list, const char *path, const char *suite, problem *why);

void case_list_free(case_list *list);

#endif
