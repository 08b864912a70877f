/* How outputs, rows, generated data and storage correspond.
 *
 * Data is addressed by a row number and a place in that row. These equal the output and the index
 * except along broadcast axes, where they stand still. Each map below is a view: view_position
 * applies it. */
#ifndef SUITES_ENGINES_FOLD_GEOMETRY_H
#define SUITES_ENGINES_FOLD_GEOMETRY_H

#include "suites/engines/fold/layout.h"

typedef struct geometry {
    layout form;
    int64_t outputs;
    int64_t length; /* of each row */
    int64_t places; /* in each row */
    bool broadcast;

    view row_of_output;
    view place_of_index;

    /* An element's storage position is the sum of these two, and its logical index of the next. */
    view position_of_output;
    view position_of_index;
    view logical_of_row;
    view logical_of_place;

    /* From the rank of a stored element in address order. */
    view position_of_stored;
    view row_of_stored;
    view place_of_stored;
} geometry;

/* Indices run over the reduced axes in logical order, or else in the order of addresses. */
geometry geometry_of(const layout *form, bool storage_order);

/* The dense output: row-major, or column-major. */
view geometry_output(const geometry *shape, const dtype *type, bool keepdims, bool column_major);

#endif
