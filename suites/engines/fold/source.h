/* A case's input, as a function of row and place. Nothing is kept: filling and the reference each
 * generate what they need, in the order that suits them. */
#ifndef SUITES_ENGINES_FOLD_SOURCE_H
#define SUITES_ENGINES_FOLD_SOURCE_H

#include "suites/engines/fold/fold.h"
#include "suites/engines/fold/layout.h"

/* How outputs, rows, generated data and storage correspond.
 *
 * Data is addressed by a row number and a place in that row. These equal the output and the index
 * except along broadcast axes, where they stand still. Each map below is a view: view_position
 * applies it. */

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

/* Exact data for min and max has exponents up to this. */
enum { MODERATE_EXPONENT = 8 };

typedef struct source source;

typedef struct spot {
    int64_t row;
    int64_t place;
    int part;
} spot;

typedef scalar source_maker(const source *data, spot at);

struct source {
    source_maker *make;
    const dtype *type;
    fold_op op;
    const geometry *shape;
    uint64_t keys[2]; /* of the random words, by part */
    int place_bits;   /* enough for any place */
    scalar lowest;
    scalar highest;
    bool all_alike;  /* every element is the same */
    double grain;    /* a power of two that divides every finite float in the data */
    scalar constant; /* of the kinds that have one */
    /* Exact sums: sizes are from 1 to 2^size_bits, and `density` in 2^30 of them are not zero. */
    int size_bits;
    uint64_t density;
    const void *values; /* the case's own, packed in logical order */
};

/* `shape` and `values` are borrowed. */
source source_from(source_maker *make, fold_op op, const geometry *shape);
source source_of_values(const void *values, fold_op op, const geometry *shape);

/* Zeros for a sum, ones for a product. */
source source_of_identity(fold_op op, const geometry *shape);

/* The element at an index of an output's row. */
element source_element(const source *data, int64_t output, int64_t index);

/* For min and max: a value that beats all exact data. */
scalar source_champion(const source *data);

/* A value that changes the result if it is read by mistake. */
element source_spoiler(const source *data);

/* The accumulator that a case names: its result's real type, but f32 for the 16-bit floats. */
const dtype *source_accumulator(const dtype *result);

#endif
