/* Finds a place within a scalar's value in the file, through any of YAML's styles of quoting,
 * folding and indenting. */
#ifndef RUNNER_TABLES_SCALAR_PLACE_H
#define RUNNER_TABLES_SCALAR_PLACE_H

#include "runner/tables/document.h"

/* Both count from 1. */
typedef struct text_place {
    size_t line, column;
} text_place;

text_place scalar_place(const document *file, const node *scalar, text_place within);

#endif
