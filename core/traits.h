/* What `assay probe` finds out about a target's arithmetic. A result keeps each trait as a note. */
#ifndef CORE_TRAITS_H
#define CORE_TRAITS_H

typedef enum trait_id {
    TRAIT_OUTPUT,
    TRAIT_INPUT_FORMAT,
    TRAIT_INPUT_BITS,
    TRAIT_INPUT_ROUNDING,
    TRAIT_PRODUCTS,
    TRAIT_BLOCK,
    TRAIT_ALIGNMENT_BITS,
    TRAIT_ACCUMULATOR_BITS,
    TRAIT_ROUNDING,
    TRAIT_PROMOTION,
    TRAIT_SUBNORMAL_INPUTS,
    TRAIT_SUBNORMAL_RESULTS,
    TRAIT_REPEATABLE,
    TRAIT_BATCH_INVARIANT,
    TRAIT_COUNT
} trait_id;

typedef struct arithmetic_trait {
    const char *note;
    const char *heading;
} arithmetic_trait;

extern const arithmetic_trait arithmetic_traits[TRAIT_COUNT];

#endif
