/* Four generators, from their published definitions, seeded as cuRAND seeds them.
 *
 * A pseudo generator is a set of subsequences that start far apart. They take turns, and in
 * its turn a subsequence gives `width` words. Turn t is that of subsequence t mod `subsequences`.
 */
#ifndef REFERENCE_RNG_GENERATORS_H
#define REFERENCE_RNG_GENERATORS_H

#include <stdint.h>

typedef struct generator_turns {
    uint64_t seed;
    uint64_t subsequences;
    uint64_t width;
    uint64_t first;
    uint64_t count;
} generator_turns;

/* Each writes count * width words. */
typedef void word_generator(const generator_turns *turns, uint32_t *words);

/* Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011). The seed is the key, and the counter holds
 * the position in its low half and the subsequence in its high half. `width` is a multiple of 4. */
word_generator philox_words;

/* XORWOW (Marsaglia, 2003), with subsequences 2^67 apart. */
word_generator xorwow_words;

/* MRG32k3a (L'Ecuyer, 1999), with subsequences 2^76 apart. Words run from 1 to MRG32K3A_MODULUS. */
word_generator mrg32k3a_words;
#define MRG32K3A_MODULUS 4294967087U

/* One coordinate of a Sobol point, in Gray code order (Antonov and Saleev, 1979). `directions` has
 * `bits` direction numbers and then the scrambling constant. The period is 2^bits. */
uint64_t sobol_word(const uint64_t *directions, int bits, uint64_t index);

#endif
