#include "reference/formula/tile.h"

#include "core/memory.h"
#include "reference/wide_vectors.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

int64_t box_size(const box *part) {
    int64_t size = 1;
    for (int axis = 0; axis < part->rank; axis++) {
        size *= part->count[axis];
    }
    return size;
}

void box_strides(const box *part, int64_t strides[FORMULA_RANK_MAX]) {
    int64_t stride = 1;
    for (int axis = part->rank - 1; axis >= 0; axis--) {
        strides[axis] = stride;
        stride *= part->count[axis];
    }
}

box box_piece(const box *whole, int64_t first, int64_t count, int64_t most) {
    box piece = *whole;
    int64_t size = 1;
    bool is_whole_so_far = true;
    for (int axis = whole->rank - 1; axis >= 0; axis--) {
        int64_t extent = whole->count[axis];
        int64_t at = first < extent ? first : first % extent;
        first = first < extent ? 0 : first / extent;
        int64_t taken = 1;
        if (is_whole_so_far) {
            int64_t room = most / size;
            taken = extent > room ? room - at % room : room;
            taken = taken < extent - at ? taken : extent - at;
            taken = taken * size <= count ? taken : count / size;
            is_whole_so_far = taken == extent;
            size *= taken;
        }
        piece.first[axis] += at;
        piece.count[axis] = taken;
    }
    return piece;
}

mpfr_srcptr precise_view(const precise_real *number, mpfr_ptr view) {
    (mpfr_custom_init_set)(view, number->kind, number->exponent, PRECISE_BITS,
                           (void *)number->limbs);
    return view;
}

void precise_store(precise_real *number, mpfr_srcptr value) {
    mpfr_t view;
    (mpfr_custom_init_set)(view, MPFR_ZERO_KIND, 0, PRECISE_BITS, number->limbs);
    mpfr_set(view, value, MPFR_RNDN);
    number->kind = mpfr_custom_get_kind(view);
    number->exponent = mpfr_regular_p(view) ? mpfr_get_exp(view) : 0;
}

void precise_store_double(precise_real *number, double value) {
    MPFR_DECL_INIT(exact, PRECISE_BITS);
    mpfr_set_d(exact, value, MPFR_RNDN);
    precise_store(number, exact);
}

tile *tile_new(int64_t count, bool with_mpfr) {
    /* One allocation holds the tile and its arrays, each of which starts on a cache line. */
    enum { LINE = 64 };
    size_t room = ((size_t)count + 7) / 8 * 8;
    size_t each = 2 * sizeof(double) + (with_mpfr ? sizeof(precise_real) : 0) + sizeof(uint8_t);
    tile *made = memory_resize(NULL, sizeof *made + LINE + room * each, 1);
    char *after = (char *)(made + 1);
    double *value = (double *)(after + (LINE - (uintptr_t)after % LINE));
    precise_real *precise = (precise_real *)(value + 2 * room);
    *made = (tile){.count = count,
                   .users = 1,
                   .value = value,
                   .bound = value + room,
                   .precise = with_mpfr ? precise : NULL,
                   .doubts = (uint8_t *)(precise + (with_mpfr ? room : 0))};
    return made;
}

tile *tile_share(tile *shared) {
    shared->users++;
    return shared;
}

void tile_release(tile *shared) {
    if (shared != NULL && --shared->users == 0) {
        free(shared);
    }
}

tile *tile_clone(const tile *from) {
    tile *made = tile_new(from->count, from->precise != NULL);
    tile_copy(made, 0, from, 0, from->count);
    return made;
}

void tile_make_exact(tile *filled) {
    memset(filled->bound, 0, (size_t)filled->count * sizeof(double));
    for (int64_t i = 0; filled->precise != NULL && i < filled->count; i++) {
        precise_store_double(&filled->precise[i], filled->value[i]);
    }
}

void tile_store_precise(tile *to, int64_t index, mpfr_srcptr value) {
    precise_store(&to->precise[index], value);
    to->value[index] = mpfr_get_d(value, MPFR_RNDN);
}

static void make_room_for_doubts(tile *to) {
    if (!to->has_doubts) {
        memset(to->doubts, 0, (size_t)to->count);
        to->has_doubts = true;
    }
}

/* The number nearest to `value` that can stand for a range. */
static double representative(double value, span range) {
    if (span_is_empty(range)) {
        return NAN;
    }
    if (range.low == range.high) {
        return value == range.low ? value : range.low;
    }
    if (!isfinite(value)) {
        value = 0;
    }
    return greater_of(lesser_of(value, range.high), range.low);
}

void tile_store_span(tile *to, int64_t index, span range, double largest) {
    double was = to->value[index];
    double value = representative(was, range);
    double bound = 0;
    uint8_t doubts = range.may_be_nan && !isnan(value) ? DOUBT_NAN : 0;
    if (isfinite(value)) {
        double above = range.high - value;
        double below = value - range.low;
        if (range.high > largest || above > DBL_MAX / 2) {
            doubts |= DOUBT_ABOVE;
            above = 0;
        }
        if (range.low < -largest || below > DBL_MAX / 2) {
            doubts |= DOUBT_BELOW;
            below = 0;
        }
        bound = greater_of(above, below) * (1 + 2 * DBL_EPSILON); /* rounded outward */
    }
    to->value[index] = value;
    to->bound[index] = bound;
    if (doubts != 0 || to->has_doubts) {
        make_room_for_doubts(to);
        to->doubts[index] = doubts;
    }
    /* What only a double cannot hold, MPFR keeps. */
    if (to->precise != NULL && value != was && !(isinf(was) && doubts != 0)) {
        precise_store_double(&to->precise[index], value);
    }
}

tile_layout tile_layout_of(const box *whole, const box *part) {
    tile_layout layout = {0};
    box_strides(whole, layout.strides);
    for (int axis = 0; axis < whole->rank; axis++) {
        layout.offset += (part->first[axis] - whole->first[axis]) * layout.strides[axis];
    }
    return layout;
}

WIDE_VECTORS static void copy_doubles(double *to, int64_t to_stride, const double *from,
                                      int64_t from_stride, int64_t count) {
    if (to_stride == 1 && from_stride == 1) {
        memcpy(to, from, (size_t)count * sizeof *to);
    } else if (to_stride == 1 && from_stride == 0) {
        double same = *from;
#pragma omp simd
        for (int64_t i = 0; i < count; i++) {
            to[i] = same;
        }
    } else {
        for (int64_t i = 0; i < count; i++) {
            to[i * to_stride] = from[i * from_stride];
        }
    }
}

static void copy_run(tile *to, int64_t to_first, int64_t to_stride, const tile *from,
                     int64_t from_first, int64_t from_stride, int64_t count) {
    copy_doubles(to->value + to_first, to_stride, from->value + from_first, from_stride, count);
    copy_doubles(to->bound + to_first, to_stride, from->bound + from_first, from_stride, count);
    if (from->has_doubts) {
        make_room_for_doubts(to);
        for (int64_t i = 0; i < count; i++) {
            to->doubts[to_first + i * to_stride] = from->doubts[from_first + i * from_stride];
        }
    }
    for (int64_t i = 0; to->precise != NULL && i < count; i++) {
        to->precise[to_first + i * to_stride] = from->precise[from_first + i * from_stride];
    }
}

void tile_copy(tile *to, int64_t to_first, const tile *from, int64_t from_first, int64_t count) {
    copy_run(to, to_first, 1, from, from_first, 1, count);
}

void tile_copy_box(tile *to, const tile_layout *to_layout, const tile *from,
                   const tile_layout *from_layout, const box *part) {
    /* Runs go along the last axis, unless that is so short that another is much longer. */
    int along = part->rank - 1;
    for (int axis = along - 1; axis >= 0; axis--) {
        if (part->count[along] < 16 && part->count[axis] > part->count[along]) {
            along = axis;
        }
    }
    if (along < 0) {
        tile_copy(to, to_layout->offset, from, from_layout->offset, 1);
        return;
    }
    int64_t position[FORMULA_RANK_MAX] = {0};
    int64_t to_at = to_layout->offset;
    int64_t from_at = from_layout->offset;
    for (int axis = 0; axis >= 0;) {
        copy_run(to, to_at, to_layout->strides[along], from, from_at, from_layout->strides[along],
                 part->count[along]);
        for (axis = part->rank - 1; axis >= 0; axis--) {
            if (axis == along) {
                continue;
            }
            int64_t move = position[axis] + 1 < part->count[axis] ? 1 : -position[axis];
            position[axis] += move;
            to_at += move * to_layout->strides[axis];
            from_at += move * from_layout->strides[axis];
            if (move == 1) {
                break;
            }
        }
    }
}

void tile_place(tile *to, const box *whole, const tile *from, const box *piece) {
    tile_layout to_layout = tile_layout_of(whole, piece);
    tile_layout from_layout = tile_layout_of(piece, piece);
    tile_copy_box(to, &to_layout, from, &from_layout, piece);
}
