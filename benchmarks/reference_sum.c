/* Times the reference's exact sum of f32 values against a loop of mpfr_add_d, on one core. */
#include "reference/draws.h"
#include "reference/exact_sum.h"

#include <math.h>
#include <mpfr.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* 320 bits hold any sum of this many f32 values, and no more than MPFR needs for that. */
enum { COUNT = 1 << 20, BATCH = 256, ROUNDS = 9, EXACT_PRECISION = 320 };

typedef double summer(const float *terms);

static double by_reference(const float *terms) {
    exact_sum sum;
    exact_sum_start(&sum);
    for (int first = 0; first < COUNT; first += BATCH) {
        scalar batch[BATCH];
        for (int i = 0; i < BATCH; i++) {
            batch[i].real = terms[first + i];
        }
        exact_sum_add(&sum, batch, BATCH);
    }
    return exact_sum_total(&sum).nearest;
}

static double by_mpfr(const float *terms) {
    MPFR_DECL_INIT(sum, EXACT_PRECISION);
    mpfr_set_zero(sum, 1);
    for (int i = 0; i < COUNT; i++) {
        mpfr_add_d(sum, sum, terms[i], MPFR_RNDN);
    }
    return mpfr_get_d(sum, MPFR_RNDN);
}

/* The best round's CPU time, in nanoseconds for each term. */
static double time_of(summer *add, const float *terms, double *total) {
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        clock_t start = clock();
        *total = add(terms);
        best = fmin(best, (double)(clock() - start) / CLOCKS_PER_SEC);
    }
    return best * 1e9 / COUNT;
}

static bool compare(const char *name, const float *terms) {
    double ours = 0;
    double theirs = 0;
    double reference_time = time_of(by_reference, terms, &ours);
    double mpfr_time = time_of(by_mpfr, terms, &theirs);
    printf("%-8s reference %.2f ns, mpfr_add_d %.1f ns an element: %.1f times faster%s\n", name,
           reference_time, mpfr_time, mpfr_time / reference_time,
           ours == theirs ? "" : ", BUT THE SUMS DIFFER");
    return ours == theirs;
}

int main(void) {
    float *terms = malloc(COUNT * sizeof *terms);
    if (terms == NULL) {
        return EXIT_FAILURE;
    }
    for (int i = 0; i < COUNT; i++) {
        terms[i] = (float)draw_unit(draws_at(1, 0, (uint64_t)i).word[0]);
    }
    bool agree = compare("uniform", terms);
    for (int i = 0; i < COUNT; i++) {
        terms[i] = ldexpf(terms[i] - 0.5F,
                          (int)draw_below(draws_at(1, 1, (uint64_t)i).word[0], 250) - 125);
    }
    agree = compare("wide", terms) && agree;
    free(terms);
    return agree ? EXIT_SUCCESS : EXIT_FAILURE;
}
