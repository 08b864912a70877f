#include "kernels/reference/native/tensor/banks.h"
#include "kernels/reference/native/sizes.h"

#include <stdlib.h>

enum { WORD_BYTES = 4, BANKS = BANK_BYTES / WORD_BYTES };

/* Rows that are nearly a multiple of 128 bytes long start in the same banks. Teams that lie 20
 * bytes apart for each of their threads meet in few, whether they read words or vectors. */
static int64_t miss_of_spacing(const row_tiling *tiling, int64_t size, int step) {
    int64_t apart = step * tiling->length * size % BANK_BYTES;
    return llabs(apart - (20L << tiling->team_log2) % BANK_BYTES);
}

/* Teams that hold their rows touch only neighbouring elements, so their meetings can be counted.
 * This gives the extra turns that one access costs the whole block, up to two for a warp. */
static int64_t extra_turns(const row_tiling *tiling, int64_t size, int step) {
    int teams = (int)tiling->threads >> tiling->team_log2;
    int in_warp = WARP_THREADS >> tiling->team_log2;
    int turns = 0;
    for (int first = 0; first < teams; first += in_warp) {
        uint32_t once = 0;
        uint32_t twice = 0;
        uint32_t thrice = 0;
        for (int team = first; team < first + in_warp; team++) {
            int64_t start = (team * step & (teams - 1)) * tiling->length * size % BANK_BYTES;
            int64_t words = divide_up(start % WORD_BYTES + (size << tiling->team_log2), WORD_BYTES);
            uint64_t unwrapped = ((UINT64_C(1) << words) - 1) << start / WORD_BYTES;
            uint32_t banks = (uint32_t)(unwrapped | unwrapped >> BANKS);
            thrice |= twice & banks;
            twice |= once & banks;
            once |= banks;
        }
        turns += (twice != 0) + (thrice != 0);
    }
    return turns;
}

int step_between_teams(const row_tiling *tiling, int64_t size) {
    if (tiling->aligned || 1 << tiling->team_log2 >= WARP_THREADS ||
        tiling->length <= HELD_ROW_MAX) {
        return 1;
    }
    /* Every launch pays for this search, and larger steps only put the rows in the same banks. */
    int64_t period = BANK_BYTES >> __builtin_ctzll(tiling->length * size | BANK_BYTES);
    int64_t steps = tiling->held ? smaller(period, tiling->threads >> tiling->team_log2) : period;
    int best = 1;
    int64_t least = INT64_MAX;
    for (int step = 1; step < steps && least > 0; step += 2) {
        int64_t cost = (tiling->held ? extra_turns : miss_of_spacing)(tiling, size, step);
        best = cost < least ? step : best;
        least = smaller(cost, least);
    }
    return best;
}
