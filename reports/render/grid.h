/* Tables and lines for people, as aligned text or as Markdown. What goes in comes out as text:
 * neither a terminal nor a Markdown reader acts on it. */
#ifndef REPORTS_RENDER_GRID_H
#define REPORTS_RENDER_GRID_H

#include "core/problem.h"

#include <stdio.h>

typedef enum markup { MARKUP_TEXT, MARKUP_MARKDOWN } markup;

/* Start from {0}, add the columns, then the cells row by row. */
typedef struct grid {
    char **cells; /* the headings first */
    size_t count;
    bool *right_aligned;
    size_t columns;
} grid;

typedef enum alignment { ALIGN_LEFT, ALIGN_RIGHT } alignment;

void grid_column(grid *table, const char *heading, alignment side);
PRINTF_LIKE(2) void grid_cell(grid *table, const char *format, ...);

/* Leaves out the columns that have only empty cells, and empties the grid. */
void grid_print(grid *table, markup style, FILE *out);

/* Writes one line's worth of text. In Markdown it becomes a code span. */
void print_literal(const char *source, markup style, FILE *out);

#endif
