/* Seeded floats for inputs. They use only exactly rounded arithmetic, so every machine draws the
 * same. Each result is a finite, non-negative value of the dtype, or of its parts. */
#ifndef REFERENCE_FLOAT_DRAWS_H
#define REFERENCE_FLOAT_DRAWS_H

#include "core/dtype.h"
#include "reference/draws.h"

/* The draws for one point. Start from {.type, .seed, .index}. */
typedef struct float_source {
    const dtype *type;
    uint64_t seed;
    uint64_t index;
    uint64_t used;
    draws block;
} float_source;

/* From `least` to `most`, both included. */
int source_integer(float_source *source, int least, int most);

/* Uniform from `least` to `most`. */
double source_uniform(float_source *source, double least, double most);

/* By bit pattern, from 2^least up to 2^most, as far as the dtype reaches. Each binade of the
 * subnormals counts as one. */
double source_binades(float_source *source, int least, int most);

/* By bit pattern, over the whole range. */
double source_any(float_source *source);

/* `centre`, or a value on either side of it by any distance from one ULP to a half of it. */
double source_near(float_source *source, double centre);

/* Near a multiple of pi/2, small or as large as the dtype resolves, and often the nearest value. */
double source_near_half_pi(float_source *source);

/* Where e^x or e^2x overflows or vanishes; or anywhere short of where e^x y overflows for every y.
 */
double source_exp_edge(float_source *source);

/* `value` or its negative. */
double source_sign(float_source *source, double value);

#endif
