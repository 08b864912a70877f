#include "reference/rng/generators.h"

#include <string.h>

static void encrypt(uint32_t block[4], uint64_t seed) {
    uint32_t key[2] = {(uint32_t)seed, (uint32_t)(seed >> 32)};
    for (int round = 0; round < 10; round++) {
        uint64_t left = UINT64_C(0xD2511F53) * block[0];
        uint64_t right = UINT64_C(0xCD9E8D57) * block[2];
        block[0] = (uint32_t)(right >> 32) ^ block[1] ^ key[0];
        block[1] = (uint32_t)right;
        block[2] = (uint32_t)(left >> 32) ^ block[3] ^ key[1];
        block[3] = (uint32_t)left;
        key[0] += 0x9E3779B9U;
        key[1] += 0xBB67AE85U;
    }
}

void philox_words(const generator_turns *turns, uint32_t *words) {
    uint64_t blocks = turns->width / 4;
#pragma omp parallel for if (turns->count > 32768)
    for (uint64_t i = 0; i < turns->count; i++) {
        uint64_t turn = turns->first + i;
        for (uint64_t part = 0; part < blocks; part++) {
            uint64_t position = turn / turns->subsequences * blocks + part;
            uint32_t block[4] = {(uint32_t)position, (uint32_t)(position >> 32),
                                 (uint32_t)(turn % turns->subsequences), 0};
            encrypt(block, turns->seed);
            memcpy(words + 4 * (i * blocks + part), block, sizeof block);
        }
    }
}
