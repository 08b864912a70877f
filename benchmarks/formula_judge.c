/* Times the judging of a formula's outputs, in doubles and on one core. */
#include "core/memory.h"
#include "reference/draws.h"
#include "reference/formula/evaluator.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { COUNT = 1 << 22, CHUNK = 1 << 14, ROUNDS = 5 };

typedef struct timed_formula {
    const char *name, *source;
    int64_t batch, n;
} timed_formula;

#define SOFTMAX "e = exp(x - max(x)); y = e / sum(e)"

static const timed_formula timed[] = {
    {"softmax", SOFTMAX, COUNT / 8, 8},
    {"softmax", SOFTMAX, COUNT / 128, 128},
    {"softmax", SOFTMAX, COUNT / 4096, 4096},
    {"softmax", SOFTMAX, 4, COUNT / 4},
    {"layernorm", "d = x - mean(x); y = d * rsqrt(mean(d * d) + 1e-5) * w + w", COUNT / 4096, 4096},
    {"batch norm", "d = x - mean(x, 0); y = d * rsqrt(mean(d * d, 0) + 1e-5)", COUNT / 4096, 4096},
    {"gelu", "y = 0.5 * x * (1 + erf(x / sqrt(2)))", COUNT / 4096, 4096},
    {"cumsum", "y = cumsum(x)", 1, COUNT},
    {"attention",
     "keys = arange(batch)\n"
     "y = softmax(where(keys <= keys[:, None], x @ x.T / sqrt(n), -inf)) @ x",
     1024, 64},
};

static void read_floats(void *context, int input, int64_t first, int64_t count, double *values) {
    (void)input;
    const float *numbers = (const float *)context + first;
#pragma omp simd
    for (int64_t i = 0; i < count; i++) {
        values[i] = numbers[i];
    }
}

/* Returns the best round's CPU time, or a negative one if a right result was accused. */
static double time_judging(const formula_plan *plan, float *inputs) {
    formula_settings settings = {.read = read_floats, .context = inputs, .working = WORKING_F32};
    int64_t count = formula_output_shape(plan, 0).count;
    double *chunk = memory_array(CHUNK, sizeof *chunk);
    float *results = memory_array((size_t)count, sizeof *results);
    double best = 1e9;
    formula_tally tally = {0};
    for (int round = 0; round <= ROUNDS; round++) {
        clock_t start = clock();
        formula_evaluator *evaluator = formula_evaluator_new(plan, &settings);
        for (int64_t first = 0; first < count; first += CHUNK) {
            if (round > 0) {
                read_floats(results, 0, first, CHUNK, chunk);
                formula_judge(evaluator, 0, first, CHUNK, chunk, &tally);
                continue;
            }
            formula_values(evaluator, 0, first, CHUNK, chunk);
            for (int i = 0; i < CHUNK; i++) {
                results[first + i] = (float)chunk[i];
            }
        }
        formula_evaluator_free(evaluator);
        double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
        best = round > 0 && seconds < best ? seconds : best;
    }
    free(results);
    free(chunk);
    return tally.outside == 0 ? best : -1;
}

int main(void) {
    static const formula_tensor tensors[] = {
        {"x", "... n", NULL}, {"w", "n", NULL}, {"y", "... n", NULL}};
    float *inputs = memory_array(COUNT, sizeof *inputs);
    for (int i = 0; i < COUNT; i++) {
        inputs[i] = (float)(8 * draw_unit(draws_at(1, 0, (uint64_t)i).word[0]) - 4);
    }
    bool is_sound = true;
    for (size_t i = 0; is_sound && i < COUNT_OF(timed); i++) {
        formula_definition definition = {timed[i].source, tensors, tensors + 2, .input_count = 2,
                                         .output_count = 1};
        formula_case chosen = {&dtypes[DTYPE_F32], timed[i].batch, .extents = &timed[i].n};
        formula_place place;
        problem why = {.text = "a right result was accused"};
        formula *read = formula_read(&definition, &place, &why);
        formula_plan *plan = read != NULL ? formula_fit(read, &chosen, &place, &why) : NULL;
        double seconds = plan != NULL ? time_judging(plan, inputs) : -1;
        is_sound = seconds >= 0;
        if (is_sound) {
            printf("%-10s %6d x %-7d %6.1f million elements a second, %.1e steps a second\n",
                   timed[i].name, (int)timed[i].batch, (int)timed[i].n,
                   (double)(timed[i].batch * timed[i].n) / seconds / 1e6,
                   formula_work(plan) / seconds);
        } else {
            fprintf(stderr, "%s: %s\n", timed[i].name, why.text);
        }
        formula_plan_free(plan);
        formula_free(read);
    }
    free(inputs);
    return is_sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
