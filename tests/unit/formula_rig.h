/* A formula with its inputs in memory, for the tests and the fuzzer of reference/formula. */
#ifndef TESTS_UNIT_FORMULA_RIG_H
#define TESTS_UNIT_FORMULA_RIG_H

#include "core/memory.h"
#include "core/text.h"
#include "reference/formula/evaluator.h"

#include <stdlib.h>
#include <string.h>

enum { RIG_TENSORS = 8 };

typedef struct formula_rig {
    formula *read;
    formula_plan *plan;
    formula_place place;
    problem why;
    char *names;
    int input_count, output_count;
    double *inputs[RIG_TENSORS]; /* zeros until the test fills them */
    int64_t reads;               /* of elements */
} formula_rig;

/* From "x:... n|t/i64:...", which it cuts up. */
static inline int rig_declare(char *list, formula_tensor *tensors) {
    int count = 0;
    for (char *item = strsep(&list, "|"); item != NULL && count < RIG_TENSORS;
         item = strsep(&list, "|")) {
        char *type = strsep(&item, ":");
        const char *name = strsep(&type, "/");
        problem ignored;
        tensors[count++] = (formula_tensor){name, item != NULL ? item : "",
                                            type != NULL ? dtype_find(type, &ignored) : NULL};
    }
    return count;
}

/* `tensors` is as in "x:... n|w:n>y:... n". The attributes are `eps` and `flag`. */
static inline bool rig_read(formula_rig *rig, const char *tensors, const char *source) {
    static const char *const attributes[] = {"eps", "flag"};
    formula_tensor inputs[RIG_TENSORS];
    formula_tensor outputs[RIG_TENSORS];
    *rig = (formula_rig){.names = text_copy(tensors)};
    char *rest = rig->names;
    rig->input_count = rig_declare(strsep(&rest, ">"), inputs);
    rig->output_count = rig_declare(rest, outputs);
    formula_definition definition = {
        source, inputs, outputs, rig->input_count, rig->output_count, attributes, 2};
    rig->read = formula_read(&definition, &rig->place, &rig->why);
    return rig->read != NULL;
}

/* With eps at 1e-5 and flag at 1. */
static inline bool rig_fit(formula_rig *rig, dtype_id type, int64_t batch, const int64_t *extents) {
    formula_case chosen = {&dtypes[type], batch, extents, (const double[]){1e-5, 1}, NULL};
    rig->plan = formula_fit(rig->read, &chosen, &rig->place, &rig->why);
    return rig->plan != NULL;
}

static inline void rig_allocate(formula_rig *rig) {
    for (int i = 0; i < rig->input_count; i++) {
        size_t count = (size_t)formula_input_shape(rig->plan, i).count;
        rig->inputs[i] = memory_array(count + 1, sizeof(double));
    }
}

static inline void rig_close(formula_rig *rig) {
    for (int i = 0; i < RIG_TENSORS; i++) {
        free(rig->inputs[i]);
    }
    formula_plan_free(rig->plan);
    formula_free(rig->read);
    free(rig->names);
}

static inline void rig_fetch(void *context, int input, int64_t first, int64_t count,
                             double *values) {
    formula_rig *rig = context;
    if (first < 0 || count < 1 || first + count > formula_input_shape(rig->plan, input).count) {
        abort();
    }
    __atomic_fetch_add(&rig->reads, count, __ATOMIC_RELAXED);
    memcpy(values, rig->inputs[input] + first, (size_t)count * sizeof *values);
}

static inline formula_evaluator *rig_evaluator(formula_rig *rig, formula_settings settings) {
    settings.read = rig_fetch;
    settings.context = rig;
    return formula_evaluator_new(rig->plan, &settings);
}

/* Of the whole first output. */
static inline formula_tally rig_judge(formula_rig *rig, formula_settings settings,
                                      const double *got) {
    formula_tally tally = {0};
    formula_evaluator *evaluator = rig_evaluator(rig, settings);
    formula_judge(evaluator, 0, 0, formula_output_shape(rig->plan, 0).count, got, &tally);
    formula_evaluator_free(evaluator);
    return tally;
}

static inline formula_element rig_element(formula_rig *rig, formula_settings settings,
                                          int64_t index) {
    formula_evaluator *evaluator = rig_evaluator(rig, settings);
    formula_element known = formula_element_at(evaluator, 0, index);
    formula_evaluator_free(evaluator);
    return known;
}

#define IN_F32 ((formula_settings){.working = WORKING_F32})

#endif
