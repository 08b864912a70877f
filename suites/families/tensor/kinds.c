#include "suites/families/tensor/kinds.h"

#include "core/memory.h"
#include "core/text.h"
#include "reference/draws.h"
#include "reference/scalars.h"

#include <math.h>

/* A line's variant. The first of each list shows the most, since a long case has few lines, and no
 * list's length is a multiple of 3, which would tie it to `turn`. */
#define VARIANT(list) ((list)[(size_t)variant % COUNT_OF(list)])

typedef void line_shaper(const data_run *run, int64_t variant);

int64_t data_edge(uint64_t word, int64_t start, int64_t end) {
    int64_t anywhere = start + (int64_t)draw_below(word, (uint64_t)(end - start));
    for (int bits = (int)(word % 16); bits > 0; bits--) {
        int64_t edge = (anywhere >> bits << bits) - (int64_t)(word >> 4 & 1);
        if (edge >= start) {
            return edge;
        }
    }
    return anywhere;
}

static void stretch(const data_run *run, double scale, double centre) {
    double *values = run->values;
    int64_t count = run->count;
#pragma omp simd
    for (int64_t i = 0; i < count; i++) {
        values[i] = values[i] * scale + centre;
    }
}

/* Sets the line's last element, its first, or one at some edge between. */
static void set_one(const data_run *run, int64_t variant, double value) {
    int64_t edge = data_edge(run->line_key, 0, run->length);
    const int64_t places[] = {run->length - 1, 0, edge, edge};
    int64_t at = VARIANT(places) - run->position;
    if (at >= 0 && at < run->count) {
        run->values[at] = value;
    }
}

static void exact(const data_run *run, int64_t variant) {
    (void)variant;
    for (int64_t i = 0; i < run->count; i++) {
        run->values[i] = (double)(int64_t)(2 * run->values[i]);
    }
}

static void uniform(const data_run *run, int64_t variant) {
    (void)variant;
    for (int64_t i = 0; i < run->count; i++) {
        run->values[i] = draw_unit(data_word(run->key, run->index + i));
    }
}

static void negative(const data_run *run, int64_t variant) {
    static const double centres[] = {-200, -4, -20, -20000, -1000};
    stretch(run, VARIANT(centres) < -1000 ? 100 : 1, VARIANT(centres));
}

static void large(const data_run *run, int64_t variant) {
    static const double scales[] = {60, 300, 12, 4, 30};
    stretch(run, VARIANT(scales), 0);
}

/* Fourth powers still fit an f32, so that no honest rewrite overflows where the formula does not.
 */
static void huge(const data_run *run, int64_t variant) {
    static const double scales[] = {0x1p20, 0x1p10, 0x1p16, 0x1p13};
    double most = run->type->kind == KIND_FLOAT ? float_largest(run->type) / 4 : INFINITY;
    stretch(run, fmin(VARIANT(scales), most), 0);
}

/* Near the roots of the usual values of eps, and then far below them. */
static void tiny(const data_run *run, int64_t variant) {
    static const double scales[] = {0x1p-10, 0x1p-8, 0x1p-14, 0x1p-20, 0x1p-5};
    stretch(run, VARIANT(scales), 0);
}

static void wide(const data_run *run, int64_t variant) {
    (void)variant;
    for (int64_t i = 0; i < run->count; i++) {
        run->values[i] *= real_power((int)draw_below(data_word(run->key, run->index + i), 24) - 16);
    }
}

/* The mean takes this share of the dtype's bits, and the spread of 1 has the rest. */
static void offset(const data_run *run, int64_t variant) {
    static const double shares[] = {0.45, 0.6, 0.3, 0.8, 0.5};
    int precision = run->type->kind == KIND_FLOAT ? run->type->precision : 4;
    int bits = precision < 16 ? precision - 1 - (int)(variant % 5 / 2)
                              : (int)(VARIANT(shares) * precision);
    stretch(run, 1, (variant % 2 == 0 ? 1.4 : -1.4) * real_power(bits));
}

static void constant(const data_run *run, int64_t variant) {
    static const double levels[] = {1.1, 0, -3, 1000.1, 1, 1e-3, -77.7};
    stretch(run, 0, VARIANT(levels));
}

static void ramp(const data_run *run, int64_t variant) {
    static const double rises[] = {16, -16, 240, 2, -240};
    double slope = VARIANT(rises) / (double)run->length;
    for (int64_t i = 0; i < run->count; i++) {
        run->values[i] = run->values[i] / 16 + slope * (double)(run->position + i);
    }
}

static void spike(const data_run *run, int64_t variant) {
    static const double heights[] = {120, 120, 120, -120, 12, 3000, -3000};
    set_one(run, variant, VARIANT(heights));
}

static void outliers(const data_run *run, int64_t variant) {
    static const double scales[] = {100, 10000, 20, 1000};
    for (int64_t i = 0; i < run->count; i++) {
        run->values[i] *= data_word(run->key, run->index + i) % 32 == 0 ? VARIANT(scales) : 1;
    }
}

/* Minus infinity in a leading run, a trailing one, the whole line, or scattered places. */
static void masked(const data_run *run, int64_t variant) {
    int64_t n = run->length;
    const int64_t runs[][2] = {{0, n - (n + 7) / 8}, {0, n - 1}, {0, n}, {(n + 1) / 2, n},
                               {0, n / 2},           {0, 0},     {1, n}};
    const int64_t *hidden = VARIANT(runs);
    for (int64_t i = 0; i < run->count; i++) {
        int64_t at = run->position + i;
        if (hidden[1] == 0 ? at > 0 && data_word(run->key, run->index + i) % 2 == 0
                           : at >= hidden[0] && at < hidden[1]) {
            run->values[i] = -INFINITY;
        }
    }
}

/* Every fifth line stays clean, to show what leaks from its neighbours. */
static void infinite(const data_run *run, int64_t variant) {
    static const double values[] = {INFINITY, -INFINITY, -INFINITY, 1, INFINITY};
    set_one(run, variant, VARIANT(values));
}

static void not_a_number(const data_run *run, int64_t variant) {
    static const double values[] = {NAN, -NAN, 1, NAN, -NAN};
    set_one(run, variant, VARIANT(values));
}

static const struct {
    const char *name;
    line_shaper *shape;
} kinds[DATA_KIND_COUNT] = {
    {"normal", NULL},       {"exact", exact},       {"uniform", uniform}, {"negative", negative},
    {"large", large},       {"huge", huge},         {"tiny", tiny},       {"wide", wide},
    {"offset", offset},     {"constant", constant}, {"ramp", ramp},       {"spike", spike},
    {"outliers", outliers}, {"masked", masked},     {"inf", infinite},    {"nan", not_a_number},
    {"mixed", NULL},
};

int data_kind_named(const char *name) {
    int kind = DATA_KIND_COUNT - 1;
    while (kind > DATA_NORMAL && !text_equal(kinds[kind].name, name)) {
        kind--;
    }
    return kind;
}

const char *data_kind_name(int kind) {
    return kinds[kind].name;
}

void data_shape(int kind, const data_run *run) {
    int64_t variant = run->line;
    if (kind == DATA_MIXED) {
        /* A case with only a few lines gets the kinds that long lines most often fail on. */
        static const int order[] = {DATA_MASKED, DATA_SPIKE,    DATA_OFFSET,   DATA_LARGE,
                                    DATA_RAMP,   DATA_NEGATIVE, DATA_TINY,     DATA_CONSTANT,
                                    DATA_NAN,    DATA_HUGE,     DATA_OUTLIERS, DATA_EXACT,
                                    DATA_WIDE,   DATA_INF,      DATA_UNIFORM,  DATA_NORMAL};
        kind = VARIANT(order);
        variant /= (int64_t)COUNT_OF(order);
    }
    bool rests = run->turn != 0 && variant % 3 == run->turn && kind != DATA_EXACT;
    if (kind != DATA_NORMAL && !rests && (kind < DATA_MASKED || run->may_be_special)) {
        kinds[kind].shape(run, variant);
    }
}
