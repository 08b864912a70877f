/* Any formula is refused with a message and a place, or its true values are within its bounds.
 * The first line declares the tensors, as tests/unit/formula_rig.h has it. */
#include "tests/fuzz/reader.h"
#include "tests/unit/formula_rig.h"

#include <math.h>

enum { ELEMENTS_MAX = 2000 };

static bool is_small(const formula_rig *rig) {
    bool small = formula_work(rig->plan) < 20 * ELEMENTS_MAX;
    for (int i = 0; i < rig->input_count; i++) {
        small = small && formula_input_shape(rig->plan, i).count <= ELEMENTS_MAX;
    }
    return small && formula_output_shape(rig->plan, 0).count <= ELEMENTS_MAX;
}

static void check_values(formula_rig *rig, const char *source) {
    static const double numbers[] = {1, 0, 2, -1.5, 0.375, 3, -100, 1, 0x1p100, 0.5, -INFINITY};
    rig_allocate(rig);
    for (int input = 0; input < rig->input_count; input++) {
        for (int64_t i = 0; i < formula_input_shape(rig->plan, input).count; i++) {
            rig->inputs[input][i] = numbers[(size_t)(i + input) % COUNT_OF(numbers)];
        }
    }
    int64_t count = formula_output_shape(rig->plan, 0).count;
    double values[ELEMENTS_MAX];
    formula_evaluator *evaluator = rig_evaluator(rig, IN_F32);
    formula_values(evaluator, 0, 0, count, values);
    formula_evaluator_free(evaluator);
    for (int64_t i = 0; i < count; i += count / 2 + 1) {
        formula_element alone = rig_element(rig, IN_F32, i);
        formula_element sure =
            rig_element(rig, (formula_settings){.working = WORKING_F32, .with_mpfr = true}, i);
        require(alone.bound >= 0 && sure.bound >= 0, "a bound is a number", source);
        require(!(alone.least > sure.greatest || alone.greatest < sure.least),
                "doubles and MPFR allow something in common", source);
        formula_settings settings = {rig_fetch, rig, .working = WORKING_F32};
        formula_step_share largest = formula_largest_step(rig->plan, &settings, 0, i);
        require(largest.share >= 0 && largest.share <= 1, "a step has a share", source);
    }
    require(rig_judge(rig, IN_F32, values).judged == count, "every element is judged", source);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *tensors = memory_array(size + 1, 1);
    memcpy(tensors, data, size);
    char *source = tensors;
    strsep(&source, "\n");
    source = source != NULL ? source : "";
    int64_t extents[FORMULA_NAMES_MAX];
    for (int i = 0; i < FORMULA_NAMES_MAX; i++) {
        extents[i] = size % 16 == 0 ? i % 3 : 4 - 2 * (i % 2);
    }
    formula_rig rig;
    if (!rig_read(&rig, tensors, source) || !rig_fit(&rig, DTYPE_F32, 3, extents)) {
        require(rig.why.text[0] != '\0', "a refusal has a message", source);
        require(rig.place.line == 0 ||
                    (rig.place.column > 0 && (size_t)rig.place.line + rig.place.column <= size + 2),
                "a refusal has a place", source);
    } else if (is_small(&rig)) {
        check_values(&rig, source);
    }
    rig_close(&rig);
    free(tensors);
    return 0;
}
