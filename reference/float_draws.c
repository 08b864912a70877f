#include "reference/float_draws.h"

#include "core/memory.h"
#include "reference/ulp.h"

#include <math.h>

static uint64_t next_word(float_source *source) {
    if (source->used % 4 == 0) {
        source->block = draws_at(source->seed, source->used / 4, source->index);
    }
    return source->block.word[source->used++ % 4];
}

static double nearest_finite(const dtype *type, double value) {
    return fmin(float_round(type, value), float_largest(type));
}

static int clamp(int value, int least, int most) {
    if (value < least) {
        return least;
    }
    return value > most ? most : value;
}

int source_integer(float_source *source, int least, int most) {
    return least + (int)draw_below(next_word(source), (uint64_t)(most - least) + 1);
}

double source_uniform(float_source *source, double least, double most) {
    return nearest_finite(source->type, least + (most - least) * draw_unit(next_word(source)));
}

double source_binades(float_source *source, int least, int most) {
    const dtype *type = source->type;
    int lowest = type->min_exponent - type->precision;
    int highest = type->max_exponent - 1;
    int exponent =
        source_integer(source, clamp(least, lowest, highest), clamp(most - 1, lowest, highest));
    return nearest_finite(type, ldexp(1 + draw_unit(next_word(source)), exponent));
}

double source_any(float_source *source) {
    const dtype *type = source->type;
    return source_binades(source, type->min_exponent - type->precision, type->max_exponent);
}

double source_near(float_source *source, double centre) {
    int closeness = source_integer(source, 1, source->type->precision + 2);
    double offset = ldexp(2 * draw_unit(next_word(source)) - 1, -closeness);
    return nearest_finite(source->type, centre + centre * offset);
}

double source_near_half_pi(float_source *source) {
    const double half_pi_high = 0x1.921fb54442d18p+0;
    const double half_pi_low = 0x1.1a62633145c07p-54;
    int bits = source_integer(source, 0, 1) ? 3 : source->type->precision;
    double multiple = floor(source_binades(source, 0, bits));
    double nearest = fma(multiple, half_pi_high, multiple * half_pi_low);
    return source_integer(source, 0, 1) ? nearest_finite(source->type, nearest)
                                        : source_near(source, nearest);
}

double source_exp_edge(float_source *source) {
    const dtype *type = source->type;
    double vanishes = M_LN2 * (type->precision - type->min_exponent);
    double overflows = M_LN2 * type->max_exponent;
    const double edges[] = {overflows, overflows, overflows / 2, vanishes, vanishes / 2};
    int choice = source_integer(source, 0, COUNT_OF(edges) + 1);
    return choice < (int)COUNT_OF(edges)
               ? source_uniform(source, edges[choice] - 2, edges[choice] + 2)
               : source_uniform(source, 0, overflows + vanishes + 2);
}

double source_sign(float_source *source, double value) {
    return source_integer(source, 0, 1) ? -value : value;
}
