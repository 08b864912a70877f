/* The records that a command line names. */
#ifndef REPORTS_GATES_FLEET_PLACES_H
#define REPORTS_GATES_FLEET_PLACES_H

#include "core/problem.h"

#include <jansson.h>

typedef struct record_place {
    char *path;
    json_t *header; /* NULL if it could not be read */
    char *trouble;  /* and then why */
} record_place;

/* Start from {0}. */
typedef struct places {
    record_place *items;
    size_t count;
} places;

/* Adds a record, a result folder, or every folder within a folder that has no record itself. */
void places_add(places *list, const char *path);
void places_free(places *list);

/* Whether the record in this folder is one of them, under whatever name. */
bool places_include(const places *list, const char *folder);

/* Fails with the first trouble, if there is one. */
bool places_require_readable(const places *list, problem *why);

/* Fails, naming both places, if two have a GPU with the same UUID. */
bool places_require_distinct_gpus(const places *list, problem *why);

/* Fails, naming both places, if a readable header differs from the first in one of these
 * space-separated members. */
bool places_require_same(const places *list, const char *members, problem *why);

#endif
