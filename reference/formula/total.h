/* A sum in progress, and the bound on what any order of additions can make of it. */
#ifndef REFERENCE_FORMULA_TOTAL_H
#define REFERENCE_FORMULA_TOTAL_H

#include "reference/formula/arithmetic.h"
#include "reference/formula/graph.h"
#include "reference/formula/tile.h"

/* Besides the doubts of its terms: what some term is for certain. */
enum { TOTAL_HAS_NAN = 8, TOTAL_HAS_INFINITY = 16, TOTAL_HAS_MINUS_INFINITY = 32 };

/* Of the finite terms. Start from total_start. */
typedef struct running_total {
    double value;
    double passed;       /* the terms' bounds */
    double above, below; /* the most that they can add up to on each side of zero */
    double terms;        /* how many are not slight */
    double slight;       /* the magnitudes of the others */
    double inexact;      /* zero while all are exact whole numbers */
    unsigned marks;
    precise_real precise;
} running_total;

/* `count` totals of nothing, to be freed. */
running_total *total_start(int64_t count, bool with_mpfr);

void total_add(running_total *restrict total, const arithmetic *rules, const tile *terms,
               int64_t first, int64_t stride, int64_t count);

/* Adds to each of `count` the terms that another has taken, in doubles only. */
void totals_join(running_total *restrict totals, const running_total *later, int64_t count);

/* Stores the sum of what has been added, which was `length` terms at most. */
void total_store(const running_total *total, const graph_step *at, const arithmetic *rules,
                 int64_t length, tile *to, int64_t index);

/* Stores `count` of them in a new tile, and frees them. */
tile *totals_finish(running_total *totals, int64_t count, const graph_step *at,
                    const arithmetic *rules, int64_t length, bool with_mpfr);

#endif
