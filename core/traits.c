#include "core/traits.h"

const arithmetic_trait arithmetic_traits[TRAIT_COUNT] = {
    [TRAIT_OUTPUT] = {"output_dtype", "output"},
    [TRAIT_INPUT_FORMAT] = {"input_format", "inputs taken as"},
    [TRAIT_INPUT_BITS] = {"input_bits", "input bits"},
    [TRAIT_INPUT_ROUNDING] = {"input_rounding", "input rounding"},
    [TRAIT_PRODUCTS] = {"products", "products"},
    [TRAIT_BLOCK] = {"block", "terms in a block"},
    [TRAIT_ALIGNMENT_BITS] = {"alignment_bits", "alignment bits"},
    [TRAIT_ACCUMULATOR_BITS] = {"accumulator_bits", "accumulator bits"},
    [TRAIT_ROUNDING] = {"rounding", "accumulator rounding"},
    [TRAIT_PROMOTION] = {"promotion", "promotion"},
    [TRAIT_SUBNORMAL_INPUTS] = {"subnormal_inputs", "subnormal inputs"},
    [TRAIT_SUBNORMAL_RESULTS] = {"subnormal_results", "subnormal results"},
    [TRAIT_REPEATABLE] = {"repeatable", "repeatable"},
    [TRAIT_BATCH_INVARIANT] = {"batch_invariant", "batch invariant"},
};
