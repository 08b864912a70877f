#include "reference/extreme.h"

#include "reference/wide_vectors.h"

#include <math.h>

enum { SCREENED_RUN = 64 };

extreme extreme_start(const dtype *type, bool least) {
    return (extreme){.type = type, .least = least, .first = -1, .last = -1, .first_nan = -1};
}

static inline bool is_below(dtype_kind kind, scalar left, scalar right) {
    if (kind == KIND_FLOAT) {
        return left.real < right.real;
    }
    return kind == KIND_SIGNED ? (int64_t)left.bits < (int64_t)right.bits : left.bits < right.bits;
}

static inline bool loses(dtype_kind kind, bool least, scalar value, scalar rival) {
    return least ? is_below(kind, rival, value) : is_below(kind, value, rival);
}

static int64_t lower_index(int64_t held, int64_t offered) {
    return held < 0 || (offered >= 0 && offered < held) ? offered : held;
}

/* Takes in a value that does not lose to the best so far. */
static inline void admit(extreme *best, scalar value, int64_t first, int64_t last) {
    if (best->first < 0 || loses(best->type->kind, best->least, best->value, value)) {
        best->value = value;
        best->first = best->last = -1;
        best->signs_seen[0] = best->signs_seen[1] = false;
    }
    best->first = lower_index(best->first, first);
    best->last = last > best->last ? last : best->last;
}

static void add_each(extreme *best, const scalar *values, int count, int64_t first_index) {
    dtype_kind kind = best->type->kind;
    bool least = best->least;
    for (int i = 0; i < count; i++) {
        if (best->first >= 0 && loses(kind, least, values[i], best->value)) {
            continue;
        }
        if (kind == KIND_FLOAT && isnan(values[i].real)) {
            best->first_nan = lower_index(best->first_nan, first_index + i);
        } else {
            admit(best, values[i], first_index + i, first_index + i);
            best->signs_seen[values[i].bits >> 63] = true;
        }
    }
}

/* Nearly all of a long row loses to the best so far, which vector code can confirm quickly. */
WIDE_VECTORS static bool all_lose(const extreme *best, const scalar *values) {
    int64_t losers = 0;
    if (best->type->kind == KIND_FLOAT) {
        double sign = best->least ? -1 : 1;
        double bar = sign * best->value.real;
#pragma omp simd reduction(+ : losers)
        for (int i = 0; i < SCREENED_RUN; i++) {
            losers += sign * values[i].real < bar ? 1 : 0;
        }
    } else {
        uint64_t flip =
            (uint64_t)(best->type->kind == KIND_UNSIGNED) << 63 ^ -(uint64_t)best->least;
        int64_t bar = (int64_t)(best->value.bits ^ flip);
#pragma omp simd reduction(+ : losers)
        for (int i = 0; i < SCREENED_RUN; i++) {
            losers += (int64_t)(values[i].bits ^ flip) < bar ? 1 : 0;
        }
    }
    return losers == SCREENED_RUN;
}

void extreme_add(extreme *best, const scalar *values, int count, int64_t first_index) {
    for (int at = 0; at < count; at += SCREENED_RUN) {
        int run = count - at < SCREENED_RUN ? count - at : SCREENED_RUN;
        if (run < SCREENED_RUN || best->first < 0 || !all_lose(best, values + at)) {
            add_each(best, values + at, run, first_index + at);
        }
    }
}

void extreme_merge(extreme *best, const extreme *other) {
    best->first_nan = lower_index(best->first_nan, other->first_nan);
    if (other->first >= 0 &&
        (best->first < 0 || !loses(best->type->kind, best->least, other->value, best->value))) {
        admit(best, other->value, other->first, other->last);
        best->signs_seen[0] |= other->signs_seen[0];
        best->signs_seen[1] |= other->signs_seen[1];
    }
}
