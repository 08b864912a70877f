#include "suites/families/tensor/sizing.h"

#include "suites/families/tensor/fitting.h"

#include <inttypes.h>
#include <math.h>

/* A row operation takes about this many steps for each element. */
enum { STEPS_AN_ELEMENT = 12, GRAIN_MAX = 256 };

/* A rule may name another extent, which may have a rule of its own: hence the second pass. */
static double try_sizes(test_case *subject, const int64_t *extents, int64_t batch) {
    const tensor_operation *op = operation_of(subject);
    if (op->batched) {
        case_set(subject, "batch", "%" PRId64, batch);
    }
    for (int pass = 0; pass < 3; pass++) {
        for (int i = 0; i < op->extent_count; i++) {
            const extent_rule *rule = &op->extents[i];
            bool depends =
                rule->least.key != NULL || rule->most.key != NULL || rule->multiple.key != NULL;
            if (pass == 0 || depends) {
                case_set(subject, rule->name, "%" PRId64,
                         pass == 0 && depends ? extents[i]
                                              : extent_rule_nearest(rule, subject, extents[i]));
            }
        }
    }
    fitted_case fit;
    problem ignored;
    double load = -1;
    if (case_fit(&fit, subject, &ignored)) {
        bool empty = false;
        load = fitted_work(&fit) / STEPS_AN_ELEMENT;
        for (int i = 0; i < op->input_count + op->output_count; i++) {
            int64_t count =
                (i < op->input_count ? fit.inputs[i] : fit.outputs[i - op->input_count]).count;
            load = fmax(load, (double)count);
            empty = empty || count == 0;
        }
        load = empty ? -1 : load;
    }
    fitted_case_free(&fit);
    return load;
}

/* A formula may need what its `extents` do not say, such as an even length or two equal ones. So
 * this tries multiples of ever larger powers of two, and then the same value for all. */
static double fit_near(test_case *subject, const wanted_sizes *wanted) {
    const tensor_operation *op = operation_of(subject);
    int64_t extents[EXTENTS_MAX];
    double load = -1;
    for (int64_t grain = 1; load < 0 && grain <= GRAIN_MAX; grain *= 2) {
        /* Rounding one extent leaves the others their odd values. */
        for (int only = 0; load < 0 && only <= op->extent_count + 1; only++) {
            bool equal = only > op->extent_count;
            for (int i = 0; i < op->extent_count; i++) {
                int64_t value = wanted->extents[!equal ? i : wanted->focus < 0 ? 0 : wanted->focus];
                bool rounded = only == i || only >= op->extent_count;
                extents[i] = rounded ? (value + grain - 1) / grain * grain : value;
            }
            if (grain > 1 ? op->extent_count > 1 || only == 0 : only == 0) {
                load = try_sizes(subject, extents, wanted->batch);
            }
        }
    }
    return load;
}

static int64_t least_of(const extent_rule *rule) {
    int64_t least = rule->usual_count > 0 ? INT64_MAX : 2;
    for (int i = 0; i < rule->usual_count; i++) {
        least = rule->usual[i] < least ? rule->usual[i] : least;
    }
    return least;
}

/* Cuts whichever is furthest above its least, and keeps it odd if it was. */
static bool cut(const tensor_operation *op, wanted_sizes *wanted, double excess) {
    int64_t *chosen =
        op->batched && !wanted->keeps_batch && wanted->batch > 1 ? &wanted->batch : NULL;
    int64_t least = 1;
    for (int i = 0; i < op->extent_count; i++) {
        int64_t its_least = least_of(&op->extents[i]);
        if (i != wanted->focus && wanted->extents[i] > its_least &&
            (chosen == NULL ||
             (double)wanted->extents[i] / (double)its_least > (double)*chosen / (double)least)) {
            chosen = &wanted->extents[i];
            least = its_least;
        }
    }
    if (chosen != NULL) {
        int64_t smaller = *chosen / (excess > 64 && *chosen > 64 * least ? 8 : 2);
        smaller |= *chosen > 3 ? *chosen % 2 : 0;
        *chosen = smaller > least ? smaller : least;
    }
    return chosen != NULL;
}

double sizes_choose(test_case *subject, wanted_sizes wanted) {
    double load = fit_near(subject, &wanted);
    while (load > wanted.most && cut(operation_of(subject), &wanted, load / wanted.most)) {
        load = fit_near(subject, &wanted);
    }
    return load;
}
