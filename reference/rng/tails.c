#include "reference/rng/tails.h"

#include <math.h>

static double two_sided_exponent(void) {
    return log(2 / TAIL_PROBABILITY);
}

static double relative_entropy(double share, double chance) {
    return share * log(share / chance) + (1 - share) * (log1p(-share) - log1p(-chance));
}

/* The share, between `chance` and `end`, beyond which the tail is small enough. */
static double furthest_share(int64_t events, double chance, double end) {
    if (chance <= 0 || chance >= 1) {
        return chance <= 0 ? 0 : 1;
    }
    double likely = chance;
    for (int halving = 0; halving < 48; halving++) {
        double share = (likely + end) / 2;
        if ((double)events * relative_entropy(share, chance) > two_sided_exponent()) {
            end = share;
        } else {
            likely = share;
        }
    }
    return end;
}

interval tail_count(int64_t events, interval chance) {
    return (interval){ceil((double)events * furthest_share(events, chance.low, 0)),
                      floor((double)events * furthest_share(events, chance.high, 1))};
}

double tail_mean(int64_t terms, double variance, double largest) {
    double exponent = two_sided_exponent() / (double)terms;
    return sqrt(2 * variance * exponent) + 2 * largest * exponent / 3;
}

/* Any run of points splits into aligned blocks of 2^k, at most two for each k. A block has one
 * point in each of its 2^k strata, so it is off by one point at most. */
double tail_discrepancy(int64_t points) {
    return 2 * (floor(log2((double)points)) + 1);
}
