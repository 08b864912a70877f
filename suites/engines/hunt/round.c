#include "suites/engines/hunt/round.h"

#include "core/text.h"
#include "suites/engines/accuracy/check.h"
#include "suites/engines/accuracy/operands.h"
#include "suites/engines/hunt/host_screen.h"
#include "suites/engines/hunt/screen_error.h"

#include <stdio.h>
#include <stdlib.h>

enum { AUDITS_PER_ROUND = 8, FAILURES_PER_ROUND = 4 };

static screen_domain domain_of(const math_function *function) {
    static const char *const names[] = {[DOMAIN_PRODUCT] = "mul",
                                        [DOMAIN_QUOTIENT] = "div",
                                        [DOMAIN_POWER] = "pow",
                                        [DOMAIN_LOG_BASE] = "log_base"};
    screen_domain domain = function->accuracy == ACCURACY_NORM ? DOMAIN_LOG_BASE : DOMAIN_ALL;
    while (domain != DOMAIN_ALL && !text_equal(names[domain], function->name)) {
        domain--;
    }
    return domain;
}

void screen_job_describe(screen_job *job, const point_rule *rule) {
    const dtype *type = rule->type;
    snprintf(job->function, sizeof job->function, "%s", rule->function->name);
    job->bits = 8 * (int)type->component->size;
    job->in_order = hunt_input_count(rule->function, type) > 0;
    job->is_complex = type->kind == KIND_COMPLEX;
    job->normwise = rule->normwise;
    job->may_flush = rule->may_flush;
    job->full_range = rule->full_range;
    job->ignores_zero_signs = rule->ignores_zero_signs || rule->normwise;
    job->domain = domain_of(rule->function);
    job->input_parts = operand_parts(rule->function->inputs, type);
    job->result_parts = operand_parts(rule->function->results, type);
    job->limit = rule->limit;
    job->limit_from_rounded = rule->limit_from_rounded;
    for (int side = 0; side < 2 && job->input_parts == 1; side++) {
        point zero = {{side == 0 ? 0.0 : -0.0}};
        job->at_zero[side] = function_truth(rule->function, type, &zero).part[0].rounded;
    }
    job->largest = float_largest(type);
    job->smallest_normal = float_smallest_normal(type);
    job->smallest = float_smallest(type);
    job->epsilon = ldexp(1, 1 - type->precision);
    job->wide_noise = job->bits < 64 ? 0x1p-50 : 0x1p-60;
}

point_call hunter_call(const hunter *self, int64_t size) {
    return (point_call){.run = self->run,
                        .family = self->kin->name,
                        .function = self->rule.function,
                        .type = self->rule.type,
                        .size = size,
                        .finds_unwritten = true};
}

bool hunter_prepare_boxes(hunter *self) {
    self->job = (screen_job){.boxes = self->state->boxes, .box_points = self->state->box_points};
    screen_job_describe(&self->job, &self->rule);
    self->boxes = self->run->scratch(self->run, self->job.boxes, sizeof *self->boxes);
    return self->boxes != NULL;
}

bool hunter_prepare(hunter *self) {
    trial *run = self->run;
    hunt_state *state = self->state;
    /* A NaN would pass for the result wherever that is NaN. */
    run->finite_poison = true;
    self->call = hunter_call(self, (int64_t)state->boxes * state->box_points);
    if (!point_call_open(&self->call)) {
        return false;
    }
    point_rule_follow_promises(&self->rule, run);
    self->reports = run->scratch(run, state->boxes, sizeof *self->reports);
    if (self->reports == NULL || !hunter_prepare_boxes(self)) {
        return false;
    }
    state->skipped_subnormals = screen_skips_subnormals(&self->job);
    return point_call_block(&self->call, state->screened_on_gpu ? 1 : self->call.size,
                            &self->results) &&
           run->allocate(run);
}

/* Within a hair of a power of two, the screen and MPFR may take different ULPs. */
static bool is_at_binade_edge(const exact_real *exact) {
    int ignored = 0;
    return fabs(frexp(exact->rounded, &ignored)) == 0.5 && fabs(exact->excess) < 0x1p-6;
}

static bool screen_agrees(const hunter *self, double screened, const truth *want, const point *got,
                          const judgement *judged) {
    double error = judgement_error(judged);
    if (!judgement_held(judged) && (isinf(error) || isinf(screened))) {
        return screened > fmin(self->job.limit, 0.49);
    }
    double factor = 1.001;
    for (int part = 0; part < self->job.result_parts; part++) {
        if (!isinf(got->part[part]) != !isinf(want->part[part].rounded)) {
            return true;
        }
        factor = is_at_binade_edge(&want->part[part]) ? 2.002 : factor;
    }
    double noise = self->job.bits < 64 ? 1e-4 : 0.03;
    return screened <= factor * error + noise && error <= factor * screened + noise;
}

static bool distrust(const hunter *self, const point *at, const char *fault) {
    char *input = operands_format(self->rule.function->inputs, self->rule.type, at);
    verdict_error(self->run->verdict,
                  "the %s screen failed its audit at %s(%s): %s, so no result of this hunt can be "
                  "trusted",
                  self->state->screened_on_gpu ? "GPU's" : "CPU's", self->rule.function->name,
                  input, fault);
    free(input);
    return false;
}

/* Judges a point by MPFR, from the target's own output, and holds the screen's figure against it.
 */
static bool confirm(hunter *self, int box, uint32_t index, double screened, bool *counts) {
    if (!point_call_read(&self->call, (int64_t)box * self->job.box_points + index, 1,
                         &self->results)) {
        return false;
    }
    point at = screen_point(&self->job, self->rule.type, self->boxes, box, index);
    point got = result_block_point(&self->results, 0);
    truth want = function_truth(self->rule.function, self->rule.type, &at);
    judgement judged = judge_point(&self->rule, &at, &want, &got);
    point_call_note_poison(&self->call, &self->results, 0, &judged);
    hunt_record(self->state, &at, &got, &want, &judged);
    self->state->audited++;
    *counts = judged.counts;
    if (!judged.counts || screened == SCREEN_LEFT_OUT ||
        screen_agrees(self, screened, &want, &got, &judged)) {
        return true;
    }
    char fault[96];
    snprintf(fault, sizeof fault, "it gave an error of %g ULP where MPFR gives %g", screened,
             judgement_error(&judged));
    return distrust(self, &at, fault);
}

/* A random point of the box must have the error that the screen gave it, and no more than the worst
 * that the screen gave the box. Nor may the screen pass by saying nothing. */
static bool audit(hunter *self, int box) {
    hunt_state *state = self->state;
    const screen_report *report = &self->reports[box];
    uint32_t index = screen_probe_index(&self->job, box);
    point at = screen_point(&self->job, self->rule.type, self->boxes, box, index);
    bool counts = false;
    if (!confirm(self, box, index, report->probe, &counts)) {
        return false;
    }
    state->probes += counts;
    state->probes_declined += counts && report->probe == SCREEN_LEFT_OUT;
    bool may_decline = self->rule.normwise || screen_skips_subnormals(&self->job);
    if (state->probes_declined > (may_decline ? 32 + state->probes * 3 / 4 : 0)) {
        return distrust(self, &at, "it leaves out points that it should measure");
    }
    return report->probe <= report->worst ||
           distrust(self, &at, "it overlooked this point's error");
}

static bool take_reports(hunter *self) {
    hunt_state *state = self->state;
    int failures = 0;
    for (int box = 0; box < self->job.boxes; box++) {
        const screen_report *report = &self->reports[box];
        uint32_t index = report->worst_index % (uint32_t)self->job.box_points;
        point at = screen_point(&self->job, self->rule.type, self->boxes, box, index);
        bool nominated = isinf(report->worst)
                             ? failures++ < FAILURES_PER_ROUND
                             : report->worst >= 0 && hunt_would_keep(state, &at, report->worst);
        bool counts = false;
        if (nominated && !confirm(self, box, index, report->worst, &counts)) {
            return false;
        }
        if (report->beyond > 0 && !hunt_found_failure(state) &&
            !confirm(self, box, report->suspect_index % (uint32_t)self->job.box_points,
                     report->suspect, &counts)) {
            return false;
        }
        hunt_follow(state, &at, report->worst);
        state->beyond += report->beyond;
    }
    return true;
}

static bool call_and_screen(hunter *self) {
    trial *run = self->run;
    const screen_job *job = &self->job;
    if (self->state->screened_on_gpu) {
        screen_round round = {job, self->boxes, self->reports};
        return run->run_routine(run, "screen_fill", &round) && run->call(run) &&
               run->run_routine(run, "screen_measure", &round);
    }
    return host_screen_fill(&self->call, job, self->boxes) && run->call(run) &&
           host_screen_measure(&self->call, job, self->boxes, &self->results, self->reports);
}

void hunter_choose_boxes(hunter *self) {
    hunt_state *state = self->state;
    self->job.seed = screen_hash(self->run->seed, ++state->rounds);
    if (self->job.in_order) {
        boxes_for_sweep(state, &self->job, self->boxes);
    } else {
        boxes_for_search(state, self->kin, &self->rule, &self->job, self->boxes);
    }
}

bool hunter_round(hunter *self) {
    hunt_state *state = self->state;
    hunter_choose_boxes(self);
    bool sound = call_and_screen(self) && take_reports(self);
    for (uint64_t i = 0; sound && i < AUDITS_PER_ROUND; i++) {
        sound = audit(self, (int)(screen_hash(self->job.seed + 1, i) % (uint64_t)self->job.boxes));
    }
    state->screened += (uint64_t)self->call.size;
    return sound;
}
