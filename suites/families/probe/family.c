/* Measures a target's arithmetic from outside. No arithmetic is wrong here: a case passes, and its
 * notes say what was found. */
#include "suites/case.h"

#include "core/digest.h"
#include "core/memory.h"
#include "core/text.h"
#include "reference/draws.h"
#include "suites/families/probe/experiments.h"

#include <math.h>

enum {
    /* Libraries keep their tensor cores for products of some size. A CPU is spared the work. */
    GPU_EXTENT = 256,
    HOST_EXTENT = 16,
    NOISY_LENGTH = 4096,
    LONG_SUM = 1 << 17,
    SAMPLES = 4,
    REPEATS = 3
};

/* On both sides of the sizes at which libraries change kernels. */
static const int64_t batches[] = {1, 2, 16, 272};

static bool multiplies(const test_case *subject) {
    return text_equal(subject->op, "gemm");
}

static const char *called_family(const test_case *subject) {
    return multiplies(subject) ? "matmul" : "reduce";
}

static settlement settle(test_case *subject, problem *why) {
    if (subject->type->kind != KIND_FLOAT ||
        (dtype_is_fp8(subject->type) && !multiplies(subject))) {
        problem_with_key(why, "dtype", "%s is not probed in %s; write %sf16, bf16, f32 or f64",
                         subject->op, subject->type->name,
                         multiplies(subject) ? "e4m3, e5m2, " : "");
        return CASE_UNDEFINED;
    }
    return CASE_SETTLED;
}

static double cost(const test_case *subject) {
    return multiplies(subject) ? 0.2 : 0.05;
}

/* Terms that cancel in pairs, in a shuffled order. The result is then nothing but rounding error,
 * which shows the order of the additions even in a narrow output. The run's seed plays no part, so
 * any two runs can be compared. */
static void fill_with_noise(dot_rig *rig, uint64_t sample, double *left, double *right) {
    int64_t length = rig->length;
    uint64_t binades = rig->type->max_exponent > 16 ? 41 : 13;
    int64_t columns = rig->multiplies ? SAMPLES : 0;
    for (int64_t i = 0; i < length; i++) {
        draws drawn = draws_at(sample, 0, (uint64_t)i / 2);
        int64_t place =
            (int64_t)draw_below(draws_at(sample, 1, (uint64_t)i).word[0], (uint64_t)i + 1);
        left[i] = left[place];
        left[place] = ldexp((i % 2 == 0 ? 1 : -1) * (1 + draw_unit(drawn.word[0])),
                            6 - (int)(drawn.word[1] % binades));
        for (int64_t column = 0; column < columns; column++) {
            drawn = draws_at(sample, 2 + (uint64_t)column, (uint64_t)i / 2);
            right[column * length + i] = right[column * length + place];
            right[column * length + place] =
                ldexp(1 + draw_unit(drawn.word[0]), (int)(drawn.word[1] % 9) - 6);
        }
    }
    dots_fill(rig, left, right, columns);
}

static uint64_t digest_row(dot_rig *rig, int64_t row, uint64_t digest) {
    for (int64_t column = 0; column < (rig->multiplies ? SAMPLES : 1); column++) {
        double result = dots_result(rig, row, column) + 0.0; /* -0 counts as 0 */
        digest = digest_bytes(digest, &result, sizeof result);
    }
    return digest;
}

/* Digests of the first row and of the last, which have equal operands. Returns whether repeated
 * calls agreed on them. */
static bool digest_noise(dot_rig *rig, uint64_t digests[2]) {
    trial *run = rig->run;
    double *left = run->scratch(run, rig->length * (1 + SAMPLES), sizeof *left);
    uint64_t seen[REPEATS][2] = {0};
    rig->broken = left == NULL;
    for (int sample = 0; !rig->broken && sample < (rig->multiplies ? 1 : SAMPLES); sample++) {
        fill_with_noise(rig, (uint64_t)sample, left, left + rig->length);
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            dots_call(rig);
            seen[repeat][0] = digest_row(rig, 0, seen[repeat][0]);
            seen[repeat][1] = digest_row(rig, rig->rows - 1, seen[repeat][1]);
        }
    }
    bool agree = true;
    for (int end = 0; end < 2; end++) {
        digests[end] = seen[0][end];
        for (int repeat = 1; repeat < REPEATS; repeat++) {
            agree = agree && seen[repeat][end] == digests[end];
        }
    }
    return agree;
}

static void experiment_with_order(dot_rig *rig, trait_values *found) {
    bool on_gpu = rig->run->on_gpu;
    int64_t length = on_gpu || !rig->multiplies ? NOISY_LENGTH : EXPERIMENT_LENGTH;
    uint64_t digests[COUNT_OF(batches) + 1][2];
    int shapes = 0;
    bool repeats = true;
    bool invariant = true;
    for (size_t i = 0; i < COUNT_OF(batches); i++) {
        if (dots_reopen(rig, batches[i], length, on_gpu ? GPU_EXTENT : HOST_EXTENT)) {
            repeats = digest_noise(rig, digests[shapes]) && repeats;
            invariant = invariant && digests[shapes][0] == digests[0][0] &&
                        digests[shapes][1] == digests[0][0];
            shapes++;
        }
    }
    if (!rig->multiplies && dots_reopen(rig, 1, LONG_SUM, 1)) {
        repeats = digest_noise(rig, digests[shapes]) && repeats;
    }
    trait_set(found, TRAIT_REPEATABLE, "%s", !repeats ? "no" : shapes > 0 ? "yes" : "unknown");
    trait_set(found, TRAIT_BATCH_INVARIANT, "%s",
              shapes < 2 || !repeats ? "unknown"
              : invariant            ? "yes"
                                     : "no");
}

static void check(const test_case *subject, trial *run) {
    dot_rig rig = {.run = run, .type = subject->type, .multiplies = multiplies(subject)};
    int64_t extent = run->on_gpu ? GPU_EXTENT : HOST_EXTENT;
    trait_values found = {0};
    run->brief = true;
    if (!dots_open(&rig, rig.multiplies ? extent : 1, EXPERIMENT_LENGTH, extent)) {
        return;
    }
    experiment_with_whole_numbers(&rig);
    experiment_with_rounding(&rig, &found);
    experiment_with_order(&rig, &found);
    verdict_compared(run->verdict, 1);
    for (int trait = 0; !rig.broken && trait < TRAIT_COUNT; trait++) {
        if (found.of[trait][0] != '\0') {
            verdict_note(run->verdict, arithmetic_traits[trait].note, "%s", found.of[trait]);
        }
    }
}

const family family_probe = {
    .name = "probe",
    .summary = "how a target rounds its sums and matrix products",
    .operations = "gemm sum",
    .keys = (const table_key[]){{0}},
    .promises = (const promise_key[]){{0}},
    .settle = settle,
    .cost = cost,
    .check = check,
    .called_family = called_family,
};
