#include "suites/families/tensor/planting.h"

#include "core/memory.h"
#include "reference/scalars.h"

#include <math.h>

/* e^24 outweighs 2^34 zeros in a softmax, and is exact in every dtype. */
enum { TALL = 24, WINDOW = 16, DENSE_MARGIN = 64 };

/* Loses the first element of the input's last line, and looks at the last few of each output. Those
 * come from that line, but not from the element's own place, where it would always be missed. */
static loss_visibility loss_from(const formula_settings *settings, int input) {
    input_source lossy = *(const input_source *)settings->context;
    const fitted_case *fit = lossy.fit;
    const fitted_tensor *tensor = &fit->inputs[input];
    lossy.lost_input = input;
    lossy.lost_index = tensor->count - 1 - (tensor->line - 1) * tensor->line_step;
    formula_settings with_loss = *settings;
    with_loss.context = &lossy;
    formula_evaluator *sound = formula_evaluator_new(fit->plan, settings);
    formula_evaluator *faulty = formula_evaluator_new(fit->plan, &with_loss);
    loss_visibility found = LOSS_UNRELATED;
    for (int i = 0; found != LOSS_SEEN && i < fit->op->output_count; i++) {
        const fitted_tensor *output = &fit->outputs[i];
        const dtype *type = output->layout.type;
        int64_t count =
            (int64_t)fmin(fmin((double)output->row, WINDOW), ceil((double)tensor->line / 4));
        if (output->count == 0) {
            continue;
        }
        double right[WINDOW];
        double wrong[WINDOW];
        formula_values(sound, i, output->count - count, count, right);
        formula_values(faulty, i, output->count - count, count, wrong);
        for (int64_t k = 0; k < count; k++) {
            found = right[k] != wrong[k] && !isnan(right[k]) ? LOSS_HIDDEN : found;
            wrong[k] = dtype_is_integer(type) ? rint(wrong[k]) : real_round(type, wrong[k], 0);
        }
        formula_tally tally = {0};
        formula_judge(sound, i, output->count - count, count, wrong, &tally);
        /* Dense elements are not all alike, so the one that was lost must show by far. */
        bool shows = tally.outside > 0 && (lossy.planted.gap != 1 || tally.share > DENSE_MARGIN);
        found = shows ? LOSS_SEEN : found;
    }
    formula_evaluator_free(sound);
    formula_evaluator_free(faulty);
    return found;
}

/* The leading inputs with the longest lines. */
static int list_candidates(const input_source *source, int inputs[TENSOR_INPUTS_MAX]) {
    int count = 0;
    int64_t longest = 1;
    for (int i = 0; i < source->fit->op->input_count; i++) {
        const fitted_tensor *tensor = &source->fit->inputs[i];
        if (source->leads[i] && tensor->count > 0 && tensor->line >= longest) {
            count = tensor->line > longest ? 0 : count;
            longest = tensor->line;
            inputs[count++] = i;
        }
    }
    return count;
}

loss_visibility loss_under(const formula_settings *settings) {
    int inputs[TENSOR_INPUTS_MAX];
    return list_candidates(settings->context, inputs) > 0 ? loss_from(settings, inputs[0])
                                                          : LOSS_UNRELATED;
}

/* As many tall elements as leave each of them well above the rounding of their sum. */
static double plants_in_line(const fitted_case *fit, const formula_settings *settings) {
    const dtype *type = fit->outputs[0].layout.type;
    double depth = (double)(settings->depth > 0 ? settings->depth : formula_longest_sum(fit->plan));
    double rounding = depth * real_power(-working_bits(settings->working)) +
                      (dtype_is_integer(type) ? 0 : real_power(-type->precision));
    return fmin(fmax(1 / (16 * rounding), 1), 1024);
}

loss_visibility planting_choose(const formula_settings *settings) {
    input_source *source = settings->context;
    const fitted_case *fit = source->fit;
    int inputs[TENSOR_INPUTS_MAX];
    int count = list_candidates(source, inputs);
    /* Where sums of whole numbers come out exact, every element can count. */
    const dtype *type = fit->outputs[0].layout.type;
    source->planted = (line_planting){.gap = 1};
    if (count > 0 && type->size >= 4 && formula_longest_sum(fit->plan) > 1 &&
        loss_from(settings, inputs[0]) == LOSS_SEEN) {
        return LOSS_SEEN;
    }
    /* The last is for a formula that saturates. */
    const double tries[][2] = {{plants_in_line(fit, settings), TALL}, {1, TALL}, {1, 1}};
    loss_visibility found = LOSS_UNRELATED;
    line_planting first = {0};
    for (size_t t = 0; t < COUNT_OF(tries); t++) {
        for (int i = 0; i < count; i++) {
            double gap = ceil((double)fit->inputs[inputs[i]].line / tries[t][0]);
            source->planted = (line_planting){inputs[i], (int64_t)fmax(gap, 4), tries[t][1]};
            first = first.gap > 0 ? first : source->planted;
            loss_visibility seen =
                formula_longest_sum(fit->plan) > 1 ? loss_from(settings, inputs[i]) : LOSS_SEEN;
            if (seen == LOSS_SEEN) {
                return seen;
            }
            found = seen == LOSS_HIDDEN ? seen : found;
        }
    }
    source->planted = first;
    return found;
}
