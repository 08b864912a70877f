#include "kernels/reference/native/fold/grid.h"

/* Costs are in bytes: the traffic that memory could have served in the time. */
static const double saturating_share = 0.65; /* of the resident blocks keep memory busy */
static const double straggling_share = 0.03; /* of a wave's time goes to its slowest blocks */
static const double merge_launch_cost = 6e6;
static const double partial_byte_cost = 4; /* written, and read by a slower kernel */
static const double tile_byte_cost = 0.6;  /* to set up and combine a block's running results */

int64_t fold_resident_blocks(const fold_problem *problem, const fold_pass *pass) {
    return (int64_t)problem->multiprocessors * problem->occupancy(pass->kernel, pass->threads);
}

void fold_split_lines(fold_pass *pass, int64_t wanted, int64_t unit) {
    int64_t length = larger(pass->along.extent, 1);
    int64_t splits = larger(smaller(wanted, FOLD_SPLITS_MAX), divide_up(length, FOLD_RUN_MAX));
    pass->chunk = round_up(divide_up(length, splits), unit);
    pass->splits = divide_up(length, pass->chunk);
}

static int64_t unsplit_block_bytes(const fold_problem *problem, const fold_pass *pass) {
    return pass->along.extent * pass->tile.width * problem->element_size;
}

/* The time that memory idles, counted in blocks. Blocks run in waves, and the last may be too
 * thin. They also drift apart, so each further wave blurs the last one's edge. */
static double idle_blocks(int64_t blocks, int64_t resident) {
    int64_t waves = divide_up(blocks, resident);
    double missing =
        saturating_share * (double)resident - (double)(blocks - (waves - 1) * resident);
    return (missing > 0 ? missing / (double)waves / (double)waves : 0) +
           straggling_share * (double)resident;
}

static double split_cost(const fold_problem *problem, const fold_pass *pass, int64_t resident,
                         int64_t splits) {
    int64_t blocks = pass->blocks * splits;
    double block_bytes = (double)unsplit_block_bytes(problem, pass) / (double)splits;
    double partial_bytes = (double)blocks * pass->tile.width * problem->partial_size;
    double merging = splits > 1 ? merge_launch_cost + partial_bytes * partial_byte_cost : 0;
    return idle_blocks(blocks, resident) * block_bytes +
           partial_bytes * pass->tile.height * tile_byte_cost + merging;
}

/* Tries no splitting, and the splittings that just fill some number of waves. */
int64_t fold_best_splits(const fold_problem *problem, const fold_pass *pass) {
    enum { WAVES_MAX = 16 };
    int64_t most = unsplit_block_bytes(problem, pass) / FOLD_TILE_BYTES;
    if (most <= 1) {
        return 1;
    }
    int64_t resident = fold_resident_blocks(problem, pass);
    int64_t best = 1;
    for (int64_t waves = 1; waves <= WAVES_MAX; waves++) {
        int64_t splits = larger(smaller(waves * resident / pass->blocks, most), 1);
        if (split_cost(problem, pass, resident, splits) <
            split_cost(problem, pass, resident, best)) {
            best = splits;
        }
    }
    return best;
}
