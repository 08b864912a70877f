#include "suites/families/tensor/estimate.h"

#include "core/number.h"
#include "reference/scalars.h"
#include "suites/families/tensor/call.h"
#include "suites/families/tensor/findings.h"
#include "suites/families/tensor/kinds.h"
#include "suites/judge.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* In a shorter group, the largest error may be small by luck. */
enum { FULL_GROUP = 16 };

/* Neighbouring elements of an output, which share their estimates. */
typedef struct element_group {
    double size;        /* of the largest finite true value */
    double own_error;   /* the reference's largest, in the case's dtype */
    double movement;    /* the largest that jitter in the inputs caused */
    bool has_specials;  /* NaN or overflow, which honest kernels spread in different ways */
    bool shows_special; /* in the result that is being compared */
} element_group;

typedef struct estimated_output {
    double *truth;
    double *first; /* what the target gave before the reference had run */
    double *latest;
    element_group *groups;
    int64_t group_length, group_count;
    double usual_ratio; /* of own_error to group_noise */
} estimated_output;

typedef struct estimation {
    const surveyor *with;
    const input_source *source;
    estimated_output outputs[TENSOR_OUTPUTS_MAX];
    bool estimates; /* otherwise the given tolerance alone holds */
    double roundoff;
    double terms;  /* the most that a sum is taken to have */
    double margin; /* on a group's movement */
    double share;
    bool rejects_zero, has_nonzero;
} estimation;

/* Leaves the results in `latest`. Nothing that goes wrong here is a finding. */
static bool consult(const estimation *self, bool widened, double jitter, int sample,
                    verdict *asking) {
    trial *run = self->with->run;
    fitted_case twin = *self->with->fit;
    twin.for_reference = true;
    for (int i = 0; i < twin.op->input_count + twin.op->output_count; i++) {
        bool is_input = i < twin.op->input_count;
        view *layout =
            &(is_input ? &twin.inputs[i] : &twin.outputs[i - twin.op->input_count])->layout;
        bool stays = is_input && (!widened || dtype_is_integer(layout->type));
        *layout =
            view_dense(stays ? layout->type : &dtypes[DTYPE_F64], layout->rank, layout->shape);
    }
    input_source source = *self->source;
    source.jitter = jitter;
    source.jitter_key = data_word(run->seed, sample);
    verdict *judged = run->verdict;
    run->verdict = asking;
    bool answered =
        tensor_call_open(run, &twin) && tensor_call_fill(run, &twin, &source, 0) && run->call(run);
    for (int i = 0; answered && i < twin.op->output_count; i++) {
        answered = run->read(run, twin.op->input_count + i, 0, twin.outputs[i].count,
                             self->outputs[i].latest);
    }
    run->verdict = judged;
    return answered;
}

static bool consult_in_f64(const estimation *self, double jitter, int sample) {
    verdict asking = {0};
    bool answered = consult(self, true, jitter, sample, &asking);
    const char *cause = result_failed(&asking.result) ? result_first_finding(&asking.result).message
                                                      : asking.result.reason;
    if (!answered && text_starts_with(cause, "too large")) {
        verdict_skip(self->with->run->verdict, "%s", cause);
    } else if (!answered) {
        verdict_error(self->with->run->verdict, "the reference function gave no result: %s", cause);
    }
    verdict_free(&asking);
    return answered;
}

/* Whether an element is the minus infinity that the first input has in the same place. */
static bool is_mask(const estimation *self, int output, int64_t index) {
    const fitted_case *fit = self->with->fit;
    double given = 0;
    if (self->outputs[output].truth[index] == -INFINITY &&
        fit->inputs[0].count == fit->outputs[output].count) {
        input_values((void *)self->source, 0, index, 1, &given);
    }
    return given == -INFINITY;
}

static void keep_truth(estimation *self, int which) {
    estimated_output *output = &self->outputs[which];
    for (int64_t i = 0; i < output->group_count * output->group_length; i++) {
        element_group *group = &output->groups[i / output->group_length];
        double value = output->truth[i] = output->latest[i];
        group->size = isfinite(value) ? fmax(group->size, fabs(value)) : group->size;
        group->has_specials = group->has_specials || (!isfinite(value) && !is_mask(self, which, i));
    }
}

static void keep_movement(estimated_output *output) {
    for (int64_t i = 0; i < output->group_count * output->group_length; i++) {
        element_group *group = &output->groups[i / output->group_length];
        double moved = fabs(output->latest[i] - output->truth[i]);
        group->movement = isfinite(moved) ? fmax(group->movement, moved) : group->movement;
    }
}

static double group_noise(const estimation *self, const element_group *group) {
    return group->movement + self->roundoff * group->size;
}

static void keep_own_error(const estimation *self, estimated_output *output) {
    for (int64_t i = 0; i < output->group_count * output->group_length; i++) {
        element_group *group = &output->groups[i / output->group_length];
        double error = fabs(output->latest[i] - output->truth[i]);
        group->own_error = isfinite(error) ? fmax(group->own_error, error) : group->own_error;
        group->has_specials |= isfinite(output->truth[i]) && !isfinite(error);
    }
    /* A group in which the reference overflowed or underflowed says nothing of the others. */
    double most = 0x1p-7 / self->roundoff;
    for (int64_t i = 0; i < output->group_count; i++) {
        double ratio = output->groups[i].own_error / group_noise(self, &output->groups[i]);
        output->usual_ratio += ratio > 0 ? fmin(ratio, most) / (double)output->group_count : 0;
    }
}

static bool estimate(estimation *self) {
    const fitted_case *fit = self->with->fit;
    int count = fit->op->output_count;
    int samples = 2;
    if (!consult_in_f64(self, 0, 0)) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        keep_truth(self, i);
        samples = self->outputs[i].group_length < FULL_GROUP ? 4 : samples;
    }
    for (int sample = 0; self->estimates && sample < samples; sample++) {
        if (!consult_in_f64(self, 4 * self->roundoff, sample)) {
            return false;
        }
        for (int i = 0; i < count; i++) {
            keep_movement(&self->outputs[i]);
        }
    }
    if (!self->estimates || fit->subject->type->id == DTYPE_F64) {
        return true;
    }
    verdict asking = {0};
    bool answered = consult(self, false, 0, 0, &asking);
    verdict_free(&asking);
    for (int i = 0; answered && i < count; i++) {
        keep_own_error(self, &self->outputs[i]);
    }
    if (!answered) {
        verdict_note(self->with->run->verdict, "reference",
                     "it does not run in %s, so its own error is no part of the tolerance",
                     fit->subject->type->name);
    }
    return true;
}

static double tolerance_at(const estimation *self, int output, int64_t index) {
    const tensor_operation *op = self->with->fit->op;
    const dtype *type = self->with->fit->outputs[output].layout.type;
    const estimated_output *known = &self->outputs[output];
    const element_group *group = &known->groups[index / known->group_length];
    double size = fabs(known->truth[index]);
    double given = op->atol + op->rtol * size;
    if (!self->estimates) {
        return given;
    }
    double estimated = 4 * group->own_error + self->margin * group->movement;
    if (known->group_length < FULL_GROUP) {
        estimated += 16 * known->usual_ratio * group_noise(self, group);
    }
    if (!dtype_is_integer(type)) {
        const dtype *working = &dtypes[self->roundoff < 0x1p-24 ? DTYPE_F64 : DTYPE_F32];
        estimated += (self->terms + 16) * self->roundoff * size + 2 * real_spacing(type, size) +
                     real_least_normal(working);
    }
    return fmax(given, estimated);
}

/* The error as a share of the tolerance. */
static double share_at(const estimation *self, int output, int64_t index, double got) {
    const dtype *type = self->with->fit->outputs[output].layout.type;
    const estimated_output *known = &self->outputs[output];
    double truth = known->truth[index];
    const element_group *group = &known->groups[index / known->group_length];
    if (!isfinite(truth)) {
        bool shown = !isfinite(got) || (group->has_specials && group->shows_special);
        return shown || dtype_is_integer(type) ? 0 : INFINITY;
    }
    double tolerance = tolerance_at(self, output, index);
    if (!isfinite(got)) {
        bool overflows = !isfinite(real_round(type, truth + copysign(tolerance, got), 0));
        return overflows || group->has_specials ? 0 : INFINITY;
    }
    bool nearest = got == (dtype_is_integer(type) ? truth : real_round(type, truth, 0));
    return nearest ? 0 : fabs(got - truth) / tolerance;
}

static bool report(const estimation *self, int output, int64_t index, double got, int64_t outside) {
    const fitted_tensor *tensor = &self->with->fit->outputs[output];
    double truth = self->outputs[output].truth[index];
    char *name = tensor_element_name(tensor, index);
    char *inputs = tensor_describe_inputs(self->source, output, index);
    char *how = isfinite(truth)
                    ? text_format("is over %.3g from the reference function's value, a tolerance "
                                  "that was %s and not derived",
                                  tolerance_at(self, output, index),
                                  self->estimates ? "estimated" : "given")
                    : text_copy("is finite where the reference function's value is not (`domain: "
                                "finite` keeps such values out of an input)");
    char got_text[NUMBER_TEXT_SIZE];
    char want[NUMBER_TEXT_SIZE];
    finding found = {.kind = "wrong-value",
                     .input = inputs,
                     .got = number_format_real(got, got_text),
                     .want = number_format_real(truth, want),
                     .unit = "tolerances",
                     .error = share_at(self, output, index, got),
                     .share = (double)outside / (double)tensor->count};
    verdict_fail(self->with->run->verdict, &found,
                 "%s %s; %" PRId64 " of %" PRId64 " elements are outside", name, how, outside,
                 tensor->count);
    free(how);
    free(inputs);
    free(name);
    return false;
}

static bool compare(estimation *self, int output, const double *got) {
    const estimated_output *known = &self->outputs[output];
    int64_t count = self->with->fit->outputs[output].count;
    for (int64_t i = 0; i < known->group_count; i++) {
        element_group *group = &known->groups[i];
        group->shows_special = false;
        for (int64_t k = 0; group->has_specials && k < known->group_length; k++) {
            group->shows_special |= !isfinite(got[i * known->group_length + k]);
        }
    }
    int64_t outside = 0;
    double most = 0;
    bool rejects_zero = false;
    bool has_nonzero = false;
#pragma omp parallel for if (count > 1 << 16) reduction(+ : outside) reduction(max : most)         \
    reduction(|| : rejects_zero, has_nonzero)
    for (int64_t i = 0; i < count; i++) {
        double share = share_at(self, output, i, got[i]);
        outside += share > 1;
        most = share > most ? share : most;
        rejects_zero =
            rejects_zero || !isfinite(known->truth[i]) || share_at(self, output, i, 0) > 1;
        has_nonzero = has_nonzero || known->truth[i] != 0;
    }
    self->rejects_zero |= rejects_zero;
    self->has_nonzero |= has_nonzero;
    self->share = fmax(self->share, most);
    verdict_compared(self->with->run->verdict, count > 0 ? count : 1);
    int64_t worst = 0;
    while (outside > 0 && share_at(self, output, worst, got[worst]) < most) {
        worst++;
    }
    return outside == 0 || report(self, output, worst, got[worst], outside);
}

static bool read_output(const surveyor *with, int output, double *values) {
    int64_t count = with->fit->outputs[output].count;
    bool read = true;
    for (int64_t done = 0; read && done < count; done += with->room) {
        read = survey_read(with, output, done,
                           count - done < with->room ? count - done : with->room, values + done);
    }
    return read;
}

static bool check_outputs(void *context) {
    estimation *self = context;
    bool held = true;
    for (int i = 0; held && i < self->with->fit->op->output_count; i++) {
        held = read_output(self->with, i, self->outputs[i].latest) &&
               compare(self, i, self->outputs[i].latest);
    }
    return held;
}

static bool give_reference(void *context, int handle, int64_t first, int64_t count, void *values) {
    const estimation *self = context;
    const double *truth = self->outputs[handle - self->with->fit->op->input_count].truth;
    memcpy(values, truth + first, (size_t)count * sizeof *truth);
    return true;
}

/* The first call comes before the reference's. A framework reuses memory, so after those a kernel
 * that writes nothing could return the right values. */
static bool call_first(estimation *self) {
    trial *run = self->with->run;
    const fitted_case *fit = self->with->fit;
    bool called = tensor_call_fill(run, fit, self->source, 0) && run->call(run);
    for (int i = 0; called && i < fit->op->output_count; i++) {
        const fitted_tensor *tensor = &fit->outputs[i];
        estimated_output *output = &self->outputs[i];
        int64_t length = tensor->row >= FULL_GROUP ? tensor->row : tensor->item;
        output->group_length = length > 0 ? length : 1;
        output->group_count = tensor->count / output->group_length;
        output->truth = run->scratch(run, 3 * tensor->count + 1, sizeof(double));
        output->groups = run->scratch(run, output->group_count + 1, sizeof(element_group));
        if (output->truth == NULL || output->groups == NULL) {
            return false;
        }
        memset(output->groups, 0, (size_t)output->group_count * sizeof(element_group));
        output->first = output->truth + tensor->count;
        output->latest = output->first + tensor->count;
        called = read_output(self->with, i, output->first);
    }
    return called;
}

/* Nothing says what is summed, so it may be the longest extent, or all that an output lacks. */
static double likely_terms(const fitted_case *fit) {
    double terms = 1;
    for (int i = 0; i < fit->op->extent_count; i++) {
        terms = fmax(terms, (double)case_count(fit->subject, fit->op->extents[i].name));
    }
    for (int i = 0; i < fit->op->output_count; i++) {
        terms = fmax(terms, fitted_work(fit) / fmax((double)fit->outputs[i].count, 1));
    }
    return terms;
}

bool estimate_and_judge(const surveyor *with, const formula_settings *settings) {
    static const double roundoffs[WORKING_COUNT] = {0x1p-53, 0x1p-24, 0x1p-11, 0x1p-11, 0x1p-8};
    trial *run = with->run;
    const fitted_case *fit = with->fit;
    estimation self = {.with = with, .source = settings->context, .terms = likely_terms(fit)};
    /* People choose rtol and atol on normal numbers. No fixed pair suits every other kind of data.
     */
    self.estimates = !fit->op->has_tolerance || self.source->kind != DATA_NORMAL;
    self.roundoff = fmin(roundoffs[settings->working], roundoffs[WORKING_F32]);
    self.terms = settings->depth > 0 ? fmin(self.terms, (double)settings->depth) : self.terms;
    self.margin = fmax(16 * sqrt(self.terms), 4 * roundoffs[settings->working] / self.roundoff);
    bool held = call_first(&self) && estimate(&self) && tensor_call_open(run, fit) &&
                tensor_call_fill(run, fit, self.source, 0) &&
                judge_call(run, &(call_judge){.check = check_outputs,
                                              .reference = give_reference,
                                              .reference_is_wide = true,
                                              .context = &self});
    for (int i = 0; held && i < fit->op->output_count; i++) {
        held = compare(&self, i, self.outputs[i].first);
    }
    if (held || self.share > 1) {
        verdict_note(run->verdict, "tolerance", "%s, not derived",
                     self.estimates ? "estimated" : "given");
    }
    if (held) {
        verdict_metric(run->verdict, "bound_used", self.share);
    }
    return held &&
           (self.rejects_zero || !self.has_nonzero ||
            verdict_skip(run->verdict, "too loose: the tolerance would pass a tensor of zeros"));
}
