/* Gives the many ways of writing a key's value one spelling. */
#ifndef SUITES_SPELLING_H
#define SUITES_SPELLING_H

#include "suites/family.h"

/* The settled spelling, for the caller to free; or NULL and the reason. */
char *spelling_settle(const table_key *key, const char *written, problem *why);

char *spelling_of_shape(int rank, const int64_t *shape);

#endif
