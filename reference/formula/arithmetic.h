/* What one rounding may do to a number, in a working precision or a dtype. */
#ifndef REFERENCE_FORMULA_ARITHMETIC_H
#define REFERENCE_FORMULA_ARITHMETIC_H

#include "reference/formula/evaluator.h"
#include "reference/formula/span.h"

#include <string.h>

typedef struct arithmetic {
    int precision;
    double roundoff;         /* the relative error of one rounding, and the evaluator's own */
    double library_roundoff; /* the same inside a library's function, which is f32 at the least */
    double own_roundoff;     /* the evaluator's alone */
    double tiny;             /* what an underflow may lose */
    double normal, largest;
    double whole_limit; /* whole numbers up to this are exact */
    double slight;      /* a term this small does not count as one of a sum's */
    bool cuts_factors;  /* to TF32, before a matrix product */
    int64_t depth;
} arithmetic;

arithmetic arithmetic_of_dtype(const dtype *type);
arithmetic arithmetic_of_settings(const formula_settings *settings, working_precision working);
arithmetic arithmetic_of_tf32(void);

/* The same ranges with no errors, which shows what a step contributes to a bound. */
arithmetic arithmetic_muted(arithmetic rules);

/* The relative error of a function that is allowed `count` roundoffs in f32 or f64. In 16 bits it
 * is computed more widely, and rounded twice at most. */
static inline double roundoffs(const arithmetic *rules, double count) {
    return count * rules->library_roundoff +
           lesser_of(count, 2) * (rules->roundoff - rules->library_roundoff);
}

/* At least what relative errors that add up to `total` can compound to. */
static inline double compounded(double total) {
    return total < 1 ? total * (1 + 0.72 * total) : expm1(lesser_of(total, 200));
}

static inline uint64_t bits_of_double(double number) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static inline double double_of_bits(uint64_t bits) {
    double number = 0;
    memcpy(&number, &bits, sizeof number);
    return number;
}

/* How far a magnitude below 2^52 is from a whole number. Vectorises on every processor. */
static inline double fraction_of(double magnitude) {
    return fabs((magnitude + 0x1p52) - 0x1p52 - magnitude);
}

#endif
