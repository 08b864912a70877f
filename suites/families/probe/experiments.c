#include "suites/families/probe/experiments.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    LENGTH = EXPERIMENT_LENGTH,
    LAST = LENGTH - 1,
    GAP_MAX = 120,
    BLOCK_MAX = 128,
    /* From this gap on, a row full of small terms leaves the large one in its binade. */
    CROWD_GAP = 10,
    UNKNOWN = -1
};

/* The operands of one dot product. */
typedef struct dot_terms {
    double left[LENGTH];
    double right[LENGTH];
} dot_terms;

/* Where a large term, a small one and the large one's negative go. */
typedef struct term_places {
    int large, small, cancelling;
} term_places;

void trait_set(trait_values *found, trait_id trait, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(found->of[trait], sizeof found->of[trait], format, arguments);
    va_end(arguments);
}

static double evaluate(dot_rig *rig, const dot_terms *terms) {
    dots_fill(rig, terms->left, terms->right, 1);
    dots_call(rig);
    return dots_result(rig, 0, 0);
}

/* The operands of a product share the term's exponent, which doubles the range of terms. */
static void put(const dot_rig *rig, dot_terms *terms, int place, double value) {
    terms->right[place] = rig->multiplies ? ldexp(1, ilogb(value) / 2) : 1;
    terms->left[place] = value / terms->right[place];
}

static double evaluate_three(dot_rig *rig, term_places at, double large, double small) {
    dot_terms terms = {0};
    put(rig, &terms, at.large, large);
    put(rig, &terms, at.small, small);
    put(rig, &terms, at.cancelling, -large);
    return evaluate(rig, &terms);
}

void experiment_with_whole_numbers(dot_rig *rig) {
    dot_terms terms = {0};
    put(rig, &terms, 0, 6);
    put(rig, &terms, 1, -1);
    put(rig, &terms, LAST, 2);
    double got = evaluate(rig, &terms);
    if (!rig->broken && got != 7) {
        char spelled[32];
        snprintf(spelled, sizeof spelled, "%.17g", got);
        verdict_fail(rig->run->verdict,
                     &(finding){"wrong-value", "6 - 1 + 2", spelled, "7", .share = 0},
                     "a sum of small whole numbers is wrong, so its rounding cannot be measured");
        rig->broken = true;
    }
}

/* Terms are made of normal operands, and a small one must be a normal number of the output too. */
static int least_exponent(const dot_rig *rig) {
    return (int)fmax((1 + rig->multiplies) * (rig->type->min_exponent - 1),
                     rig->out_type->min_exponent - 1);
}

static int greatest_exponent(const dot_rig *rig) {
    return (1 + rig->multiplies) * (rig->type->max_exponent - 1);
}

/* A gap is the difference between the exponents of a large term and a small one. */
static int widest_gap(const dot_rig *rig) {
    return (int)fmin(GAP_MAX, greatest_exponent(rig) - least_exponent(rig));
}

/* The small term of a gap. The two straddle 1, to stay in the range of a narrow accumulator. */
static double small_term(const dot_rig *rig, int gap) {
    int centred = -(gap + 1) / 2;
    return ldexp(1, (int)fmin(fmax(centred, least_exponent(rig)), greatest_exponent(rig) - gap));
}

/* The large term is in the middle of its binade, so the small one's fate does not hang on signs. */
static bool survives(dot_rig *rig, term_places at, int gap) {
    double small = small_term(rig, gap);
    return evaluate_three(rig, at, ldexp(1.5 * small, gap), small) == small;
}

/* Whichever two of three places are added first, in one of these turns they hold the small term
 * and a large one. */
static term_places turned(term_places at, int turn) {
    const int places[] = {at.large, at.small, at.cancelling};
    return (term_places){places[turn % 3], places[(turn + 1) % 3], places[(turn + 2) % 3]};
}

static int turns_survived(dot_rig *rig, term_places at, int gap) {
    int count = 0;
    for (int turn = 0; turn < 3; turn++) {
        count += survives(rig, turned(at, turn), gap);
    }
    return count;
}

static bool survives_every_turn(dot_rig *rig, term_places at, int gap) {
    return survives(rig, at, gap) && survives(rig, turned(at, 1), gap) &&
           survives(rig, turned(at, 2), gap);
}

/* With small terms in every other place before `end`, how many of them are lost. */
static double lost_from_crowd(dot_rig *rig, int cancelling, int end, int gap) {
    double small = small_term(rig, gap);
    dot_terms terms = {0};
    for (int place = 1; place < end; place++) {
        put(rig, &terms, place, small);
    }
    put(rig, &terms, 0, ldexp(1.5 * small, gap));
    put(rig, &terms, cancelling, -ldexp(1.5 * small, gap));
    return end - 2 - evaluate(rig, &terms) / small;
}

/* A question whose answer is yes up to some number and no beyond it. */
typedef struct threshold_search {
    dot_rig *rig;
    bool (*holds)(const struct threshold_search *search, int number);
    term_places at;
    int gap;
} threshold_search;

/* The last number, from `least` to `most`, for which it holds; UNKNOWN if it fails from the start
 * or is seen to have no one threshold. */
static int find_threshold(threshold_search search, int least, int most) {
    int holding = least - 1;
    for (int failing = most + 1; failing - holding > 1;) {
        int middle = (holding + failing) / 2;
        *(search.holds(&search, middle) ? &holding : &failing) = middle;
    }
    bool is_clean = holding >= least && (holding == least || search.holds(&search, holding - 1)) &&
                    (holding + 2 > most || !search.holds(&search, holding + 2));
    return is_clean ? holding : UNKNOWN;
}

/* The crowd finds a narrow partial sum that none of the three places shares with another. */
static bool accumulator_holds(const threshold_search *search, int gap) {
    return (gap < CROWD_GAP || lost_from_crowd(search->rig, LAST, LENGTH, gap) == 0) &&
           survives_every_turn(search->rig, search->at, gap);
}

static bool block_holds(const threshold_search *search, int gap) {
    return survives_every_turn(search->rig, search->at, gap);
}

static bool block_reaches(const threshold_search *search, int place) {
    return survives(search->rig, (term_places){0, 1, place}, search->gap);
}

static bool none_lost_before(const threshold_search *search, int end) {
    return lost_from_crowd(search->rig, 1, end, search->gap) == 0;
}

static void set_number(trait_values *found, trait_id trait, int number, int most) {
    if (number == UNKNOWN) {
        trait_set(found, trait, "unknown");
    } else {
        trait_set(found, trait, "%s%d", number >= most ? "at least " : "", number);
    }
}

/* A block's terms are aligned together, so a tiny one is lost even when the others cancel first.
 * Failing that, a block may show by keeping more than the accumulator does. */
static void measure_block(dot_rig *rig, int accumulator, trait_values *found) {
    int widest = widest_gap(rig);
    int tiny = (int)fmin(accumulator + 8, widest);
    double lost = lost_from_crowd(rig, 1, BLOCK_MAX, tiny);
    int third = lost == 0 ? 2
                          : find_threshold((threshold_search){rig, none_lost_before, .gap = tiny},
                                           2, BLOCK_MAX);
    term_places together = {0, 1, third};
    int block = UNKNOWN;
    if (third == UNKNOWN) {
        together.cancelling = 2;
    } else if (lost != 0 && turns_survived(rig, together, tiny) == 0) {
        block = lost > 0 && lost < BLOCK_MAX && lost == floor(lost) ? (int)lost + 2 : UNKNOWN;
    } else if (survives_every_turn(rig, (term_places){0, 1, 2}, accumulator + 1)) {
        together.cancelling = 2;
        int last = find_threshold((threshold_search){rig, block_reaches, .gap = accumulator + 1}, 2,
                                  BLOCK_MAX);
        block = last == UNKNOWN || last == BLOCK_MAX ? UNKNOWN : last + 1;
    } else {
        trait_set(found, TRAIT_BLOCK, "1");
        return;
    }
    set_number(found, TRAIT_BLOCK, block, BLOCK_MAX);
    set_number(
        found, TRAIT_ALIGNMENT_BITS,
        block == UNKNOWN
            ? UNKNOWN
            : find_threshold((threshold_search){rig, block_holds, .at = together}, 1, widest),
        widest);
}

static bool shares_narrow_sum(const threshold_search *search, int place) {
    return !survives_every_turn(search->rig, (term_places){0, place, LAST}, search->gap);
}

/* Where a narrow sum is added to a wider one now and then, terms far enough apart all survive. */
static void measure_promotion(dot_rig *rig, int accumulator, trait_values *found) {
    int farthest = LENGTH / 2 - 1;
    int last = find_threshold((threshold_search){rig, shares_narrow_sum, .gap = accumulator + 1}, 1,
                              farthest);
    if (last == UNKNOWN || last == farthest) {
        trait_set(found, TRAIT_PROMOTION, last == UNKNOWN ? "unknown" : "none seen");
    } else {
        trait_set(found, TRAIT_PROMOTION, "every %d", last + 1);
    }
}

/* What each way of rounding makes of an even number plus these parts of its last place. */
static const double parts_of_a_step[] = {0.25, 0.5, 0.75, 1.5};
enum { PARTS = sizeof parts_of_a_step / sizeof *parts_of_a_step };

static const struct {
    const char *name;
    double steps[2][PARTS]; /* away from zero, for a positive number and for a negative one */
} roundings[] = {
    {"nearest even", {{0, 0, 1, 2}, {0, 0, 1, 2}}},
    {"nearest, ties away", {{0, 1, 1, 2}, {0, 1, 1, 2}}},
    {"toward zero", {{0, 0, 0, 1}, {0, 0, 0, 1}}},
    {"away from zero", {{1, 1, 1, 2}, {1, 1, 1, 2}}},
    {"upward", {{1, 1, 1, 2}, {0, 0, 0, 1}}},
    {"downward", {{0, 0, 0, 1}, {1, 1, 1, 2}}},
    {"to odd", {{1, 1, 1, 1}, {1, 1, 1, 1}}},
};

static const char *rounding_that_gives(double steps[2][PARTS]) {
    for (size_t i = 0; i < sizeof roundings / sizeof *roundings; i++) {
        bool fits = true;
        for (int j = 0; j < 2 * PARTS; j++) {
            fits = fits && steps[j / PARTS][j % PARTS] == roundings[i].steps[j / PARTS][j % PARTS];
        }
        if (fits) {
            return roundings[i].name;
        }
    }
    return "unknown";
}

/* Random rounding could pass for some direction once, but hardly three times. */
static const char *rounding_at(dot_rig *rig, term_places at, double large, double step) {
    double steps[2][PARTS];
    for (int j = 0; j < 3 * 2 * PARTS; j++) {
        int side = j / PARTS % 2;
        double sign = side == 0 ? 1 : -1;
        double got =
            evaluate_three(rig, at, sign * large, sign * parts_of_a_step[j % PARTS] * step) /
            (sign * step);
        steps[side][j % PARTS] = j < 2 * PARTS || got == steps[side][j % PARTS] ? got : NAN;
    }
    return rounding_that_gives(steps);
}

/* Half a step is exact beside the negative of a power of two. So where it is lost, it has met the
 * term of its own sign, which is the sum whose rounding is wanted. */
static const char *accumulator_rounding(dot_rig *rig, int bits) {
    double step = 4 * small_term(rig, bits + 2);
    double large = ldexp(step, bits);
    for (int order = 0; order < 12 && bits + 2 <= widest_gap(rig); order++) {
        const int second = order < 6 ? 1 : LENGTH / 2;
        term_places at = turned(
            order % 6 < 3 ? (term_places){0, second, LAST} : (term_places){second, 0, LAST}, order);
        if (evaluate_three(rig, at, large, step / 2) != step / 2) {
            return rounding_at(rig, at, large, step);
        }
    }
    return "unknown";
}

/* Returns the accumulator's fraction bits, or UNKNOWN. */
static int measure_accumulator(dot_rig *rig, trait_values *found) {
    int widest = widest_gap(rig);
    int bits =
        find_threshold((threshold_search){rig, accumulator_holds, .at = {0, 1, LAST}}, 1, widest);
    set_number(found, TRAIT_ACCUMULATOR_BITS, bits, widest);
    if (bits == UNKNOWN || bits == widest) {
        trait_set(found, TRAIT_BLOCK, "unknown");
        trait_set(found, TRAIT_ROUNDING, "unknown");
        trait_set(found, TRAIT_PROMOTION, "unknown");
        return bits;
    }
    measure_block(rig, bits, found);
    trait_set(found, TRAIT_ROUNDING, "%s", accumulator_rounding(rig, bits));
    measure_promotion(rig, bits, found);
    return bits;
}

static double evaluate_one(dot_rig *rig, double left, double right) {
    return evaluate(rig, &(dot_terms){{left}, {right}});
}

/* Its bits alternate, since an operand that is split in two keeps a lone low bit at any distance.
 */
static bool input_is_kept(const threshold_search *search, int bits) {
    dot_rig *rig = search->rig;
    double value = ldexp((double)((UINT64_C(4) << bits) / 3 | 1), -bits);
    return evaluate_one(rig, value, 1) == value &&
           (!rig->multiplies || evaluate_one(rig, 1, value) == value);
}

static const char *input_rounding(dot_rig *rig, int bits) {
    double steps[2][PARTS];
    for (int j = 0; j < 2 * PARTS; j++) {
        double sign = j < PARTS ? 1 : -1;
        double value = sign * (1 + ldexp(parts_of_a_step[j % PARTS], -bits));
        steps[j / PARTS][j % PARTS] = ldexp(sign * evaluate_one(rig, value, 1) - 1, bits);
    }
    return bits + 2 < rig->type->precision ? rounding_that_gives(steps) : "unknown";
}

static const char *narrower_format(dot_rig *rig, int bits) {
    if (bits == dtypes[DTYPE_F16].precision - 1) {
        return evaluate_one(rig, 0x1p20, 1) == 0x1p20 ? "tf32" : "f16";
    }
    return bits == dtypes[DTYPE_BF16].precision - 1  ? "bf16"
           : bits == dtypes[DTYPE_F32].precision - 1 ? "f32"
                                                     : "unknown";
}

/* Returns the fraction bits that are kept, or UNKNOWN. */
static int measure_inputs(dot_rig *rig, int accumulator, trait_values *found) {
    int all = rig->type->precision - 1;
    int bits = find_threshold((threshold_search){rig, .holds = input_is_kept}, 1, all);
    if (bits < all && bits >= accumulator) {
        bits = UNKNOWN; /* the accumulator alone may have cut them */
    }
    set_number(found, TRAIT_INPUT_BITS, bits, all + 1);
    trait_set(found, TRAIT_INPUT_FORMAT, "%s",
              bits == all ? rig->type->name : narrower_format(rig, bits));
    if (bits != all) {
        trait_set(found, TRAIT_INPUT_ROUNDING, "%s",
                  bits == UNKNOWN ? "unknown" : input_rounding(rig, bits));
    }
    return bits;
}

/* (1 + e)^2 - (1 + 2e) is e^2 unless the square is rounded, or goes to another partial sum than
 * the rest, so several distances are tried. */
static const char *product_exactness(dot_rig *rig, int input, int accumulator) {
    double last_place = ldexp(1, -input);
    double scale = 16;
    bool exact = false;
    for (int apart = 1; input != UNKNOWN && !exact && apart < LENGTH; apart *= 2) {
        for (int square = 0; square <= apart; square += apart) {
            dot_terms terms = {0};
            terms.left[square] = terms.right[square] = scale * (1 + last_place);
            terms.left[apart - square] = -scale * (1 + 2 * last_place);
            terms.right[apart - square] = scale;
            exact = exact || evaluate(rig, &terms) == scale * last_place * scale * last_place;
        }
    }
    return exact ? "exact" : input == UNKNOWN || accumulator == UNKNOWN ? "unknown" : "rounded";
}

static const char *flushing(double got, double kept, double flushed) {
    return got == kept ? "kept" : got == flushed ? "flushed" : "unknown";
}

static void measure_subnormals(dot_rig *rig, trait_values *found) {
    double least = float_smallest_normal(rig->type);
    trait_set(
        found, TRAIT_SUBNORMAL_INPUTS, "%s",
        flushing(evaluate(rig, &(dot_terms){{least, least / 2}, {1, 1}}), 1.5 * least, least));
    least = float_smallest_normal(rig->out_type);
    if (least_exponent(rig) == ilogb(least)) {
        dot_terms terms = {0};
        put(rig, &terms, 0, 1.5 * least);
        put(rig, &terms, 1, -least);
        trait_set(found, TRAIT_SUBNORMAL_RESULTS, "%s",
                  flushing(evaluate(rig, &terms), least / 2, 0));
    }
}

void experiment_with_rounding(dot_rig *rig, trait_values *found) {
    trait_set(found, TRAIT_OUTPUT, "%s", rig->out_type->name);
    int accumulator = measure_accumulator(rig, found);
    int input = measure_inputs(rig, accumulator, found);
    if (rig->multiplies) {
        trait_set(found, TRAIT_PRODUCTS, "%s", product_exactness(rig, input, accumulator));
    }
    measure_subnormals(rig, found);
}
