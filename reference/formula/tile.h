/* Tiles: the values of one step over a box of its shape, each with what a kernel may have instead.
 *
 * A kernel's result lies within `bound` of `value`, unless the element's doubts allow more. A value
 * that is infinite or NaN is certain, and has a bound of zero. Bounds are always finite. */
#ifndef REFERENCE_FORMULA_TILE_H
#define REFERENCE_FORMULA_TILE_H

#include "reference/formula/formula.h"
#include "reference/formula/span.h"

#include <mpfr.h>

/* The usual size of a tile, at which a few of them fit a core's first caches. */
enum { TILE_SIZE = 1024 };

/* From this many elements on, reducing them in vectors is the quicker way. */
enum { LONG_RUN = 24 };

typedef struct box {
    int rank;
    int64_t first[FORMULA_RANK_MAX], count[FORMULA_RANK_MAX];
} box;

int64_t box_size(const box *part);

/* The row-major strides of the box's own elements. */
void box_strides(const box *part, int64_t strides[FORMULA_RANK_MAX]);

/* The largest box of at most `most` elements that is a consecutive range of `whole`, and starts at
 * its element `first`. A longer row is cut at multiples of `most`. */
box box_piece(const box *whole, int64_t first, int64_t count, int64_t most);

/* The box with another range along one axis. */
static inline box box_along(const box *part, int axis, int64_t first, int64_t count) {
    box changed = *part;
    changed.first[axis] = first;
    changed.count[axis] = count;
    return changed;
}

static inline int64_t lesser_count(int64_t left, int64_t right) {
    return left < right ? left : right;
}

enum {
    DOUBT_NAN = 1,
    DOUBT_ABOVE = 2, /* anything greater, up to infinity: a step may have overflowed */
    DOUBT_BELOW = 4
};

/* An MPFR number that can be copied as bytes. */
enum { PRECISE_BITS = 128 };
typedef struct precise_real {
    mp_limb_t limbs[PRECISE_BITS / GMP_NUMB_BITS];
    mpfr_exp_t exponent;
    int kind;
} precise_real;

/* Makes `view`, which needs no clearing, read the number. */
mpfr_srcptr precise_view(const precise_real *number, mpfr_ptr view);
void precise_store(precise_real *number, mpfr_srcptr value);
void precise_store_double(precise_real *number, double value);

typedef struct tile {
    int64_t count;
    int users;
    bool has_doubts; /* if not, `doubts` holds nothing */
    double *value, *bound;
    uint8_t *doubts;
    precise_real *precise; /* with MPFR, the values before rounding to doubles; otherwise NULL */
} tile;

/* With one user, and nothing in it. */
tile *tile_new(int64_t count, bool with_mpfr);
tile *tile_share(tile *shared);
void tile_release(tile *shared);

/* A copy with one user. */
tile *tile_clone(const tile *from);

/* Makes the values, which the caller has stored, exact. */
void tile_make_exact(tile *filled);

/* Sets an element's value from MPFR. */
void tile_store_precise(tile *to, int64_t index, mpfr_srcptr value);

static inline uint8_t tile_doubts(const tile *from, int64_t index) {
    return from->has_doubts ? from->doubts[index] : 0;
}

static inline span tile_span(const tile *from, int64_t index) {
    span range = span_widen(span_of(from->value[index]), 0, from->bound[index]);
    uint8_t doubts = tile_doubts(from, index);
    return (span){doubts & DOUBT_BELOW ? -INFINITY : range.low,
                  doubts & DOUBT_ABOVE ? INFINITY : range.high,
                  range.may_be_nan || (doubts & DOUBT_NAN)};
}

/* Bounds an element, whose value is set, to cover `range`, where all beyond `largest` may overflow.
 * A value that is not among the numbers of the range is replaced by one that is. */
void tile_store_span(tile *to, int64_t index, span range, double largest);

/* Where a box's elements lie in a tile. */
typedef struct tile_layout {
    int64_t offset;
    int64_t strides[FORMULA_RANK_MAX];
} tile_layout;

/* Of `part` within a tile that holds `whole`. */
tile_layout tile_layout_of(const box *whole, const box *part);

void tile_copy_box(tile *to, const tile_layout *to_layout, const tile *from,
                   const tile_layout *from_layout, const box *part);
void tile_copy(tile *to, int64_t to_first, const tile *from, int64_t from_first, int64_t count);

/* Copies a tile that holds `piece` into one that holds `whole`. */
void tile_place(tile *to, const box *whole, const tile *from, const box *piece);

#endif
