/* The inputs on which a conversion between two float dtypes is checked. They are addressed, so any
 * range of them can be made on any thread. */
#ifndef SUITES_FAMILIES_CAST_INPUTS_H
#define SUITES_FAMILIES_CAST_INPUTS_H

#include "core/dtype.h"

typedef struct cast_inputs {
    const dtype *from;
    const dtype *to;
    /* Every f32; or from f64 to f32, every tie and its two neighbours. Without it, a source of up
     * to 16 bits still gives every input, and a wider one the inputs at which rounding turns. */
    bool exhaustive;
    uint64_t seed;
} cast_inputs;

/* Whether `exhaustive` adds anything to this conversion's inputs. */
bool cast_has_exhaustive(const dtype *from, const dtype *to);

int64_t cast_input_count(const cast_inputs *inputs);

/* The bit pattern of one input. */
uint64_t cast_input(const cast_inputs *inputs, int64_t index);

#endif
