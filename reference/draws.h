/* Seeded random bits for inputs. They are addressed, not consumed, so that an input never depends
 * on order, chunking or thread count. */
#ifndef REFERENCE_DRAWS_H
#define REFERENCE_DRAWS_H

#include <Random123/philox.h>
#include <stdint.h>

typedef struct draws {
    uint64_t word[4];
} draws;

/* 256 bits at `index` of one of the seed's independent streams. */
static inline draws draws_at(uint64_t seed, uint64_t stream, uint64_t index) {
    /* Seven rounds are the fewest with which Philox4x64 passes BigCrush (Salmon et al., 2011). */
    philox4x64_ctr_t block =
        philox4x64_R(7, (philox4x64_ctr_t){{index, 0, 0, 0}}, (philox4x64_key_t){{seed, stream}});
    return (draws){{block.v[0], block.v[1], block.v[2], block.v[3]}};
}

/* SplitMix64 (Steele, Lea and Flood, 2014), under a key from draws_at. It is for elements that are
 * wanted one at a time, where a Philox block for each would cost more than the rest of a check. */
static inline uint64_t draw_quickly(uint64_t key, uint64_t index) {
    uint64_t word = key + index * UINT64_C(0x9E3779B97F4A7C15);
    word = (word ^ word >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    word = (word ^ word >> 27) * UINT64_C(0x94D049BB133111EB);
    return word ^ word >> 31;
}

/* In [0, 1), from the word's top 53 bits. */
static inline double draw_unit(uint64_t word) {
    return (double)(int64_t)(word >> 11) * 0x1p-53;
}

/* In [0, bound). */
static inline uint64_t draw_below(uint64_t word, uint64_t bound) {
    return (uint64_t)(__extension__((unsigned __int128)word * bound) >> 64);
}

#endif
