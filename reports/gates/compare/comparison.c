#include "reports/gates/compare/comparison.h"

#include "core/fields.h"
#include "core/memory.h"
#include "core/text.h"
#include "core/traits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool was_checked(const snapshot_case *entry) {
    return entry->result.status != RESULT_SKIP && entry->result.status != RESULT_ERROR;
}

static change *note(comparison *compared, change_kind kind, const snapshot_case *old,
                    const snapshot_case *new) {
    compared->changes = memory_grow(compared->changes, compared->count, sizeof(change));
    compared->changes[compared->count] = (change){.kind = kind, .old = old, .new = new};
    compared->counts[kind]++;
    return &compared->changes[compared->count++];
}

static bool fails_in_another_way(const snapshot_case *old, const snapshot_case *new) {
    char *kinds = text_copy(new->kinds != NULL ? new->kinds : "");
    char *rest = NULL;
    bool another = old->kinds == NULL && old->result.status != new->result.status;
    for (char *kind = strtok_r(kinds, " ", &rest); kind != NULL;
         kind = strtok_r(NULL, " ", &rest)) {
        another = another || (old->kinds != NULL && !text_has_word(old->kinds, kind));
    }
    free(kinds);
    return another;
}

static void compare_verdicts(comparison *compared, const snapshot_case *old,
                             const snapshot_case *new) {
    if (result_is_finding(&new->result) &&
        (old == NULL || !result_is_finding(&old->result) || fails_in_another_way(old, new))) {
        note(compared, CHANGE_BROKE, old, new);
    } else if (new->result.status == RESULT_ERROR) {
        note(compared, CHANGE_UNCHECKED, old, new);
    } else if (old == NULL) {
        note(compared, CHANGE_ADDED, old, new);
    } else if (was_checked(old) && new->result.status == RESULT_SKIP) {
        note(compared, CHANGE_NOW_SKIPPED, old, new);
    } else if (result_failed(&old->result) && new->result.status == RESULT_PASS) {
        note(compared, CHANGE_FIXED, old, new);
    } else if (old->result.status != new->result.status ||
               result_is_finding(&old->result) != result_is_finding(&new->result) ||
               (result_failed(&old->result) &&
                (fails_in_another_way(old, new) || fails_in_another_way(new, old)))) {
        note(compared, CHANGE_VERDICT, old, new);
    } else if (result_is_finding(&new->result)) {
        compared->still_failing++;
    }
}

static void compare_outputs(comparison *compared, const snapshot_case *old,
                            const snapshot_case *new) {
    /* Google Benchmark's format has no digests, so there a missing one says nothing. */
    bool from_record = field_text(compared->new->header, "format") != NULL;
    bool lost = from_record && new->result.status == RESULT_PASS;
    if (old->result.digest != NULL && (new->result.digest != NULL || lost)) {
        compared->digested++;
        if (!text_equal(old->result.digest, new->result.digest)) {
            note(compared, CHANGE_BITS, old, new);
        }
    }
    const compare_rules *rules = &compared->rules;
    const declared_metric *first = NULL;
    bool measured = false;
    bool too_far = false;
    for (const declared_metric *metric = declared_metrics; metric->name != NULL; metric++) {
        double before = result_metric(&old->result, metric);
        double after = result_metric(&new->result, metric);
        measured = measured ||
                   (metric->direction != METRIC_DESCRIPTIVE && !isnan(before) && !isnan(after));
        if (metric_changed(metric, before, after)) {
            double loss =
                metric->direction == METRIC_LOWER_IS_BETTER ? after - before : before - after;
            first = first != NULL ? first : metric;
            too_far = too_far || (rules->same_accuracy &&
                                  loss > rules->accuracy_threshold *
                                             fmax(fmin(fabs(before), fabs(after)), metric->scale));
        }
    }
    compared->measured += measured;
    if (first != NULL) {
        note(compared, too_far ? CHANGE_LESS_ACCURATE : CHANGE_METRIC, old, new)->metric = first;
    }
}

char *arithmetic_differences(const snapshot_case *old, const snapshot_case *new) {
    text all = {0};
    for (int i = 0; i < TRAIT_COUNT; i++) {
        const char *before = field_text(old->result.notes, arithmetic_traits[i].note);
        const char *after = field_text(new->result.notes, arithmetic_traits[i].note);
        if (before != NULL && after != NULL && !text_equal(before, after)) {
            text_add(&all, "%s%s from %s to %s", all.length > 0 ? "; " : "",
                     arithmetic_traits[i].heading, before, after);
        }
    }
    return text_take(&all);
}

/* A probe's inputs do not follow the seed. Under --same-bits, its traits stand in for a digest. */
static void compare_arithmetic(comparison *compared, const snapshot_case *old,
                               const snapshot_case *new) {
    if (old->result.notes == NULL || new->result.notes == NULL) {
        return;
    }
    char *differences = arithmetic_differences(old, new);
    compared->digested++;
    if (differences[0] != '\0') {
        note(compared, CHANGE_ARITHMETIC, old, new);
    }
    free(differences);
}

static bool timed_in_both(const snapshot_case *old, const snapshot_case *new) {
    return old != NULL && timings_exist(&old->timed) && timings_exist(&new->timed);
}

static void compare_speeds(comparison *compared, const snapshot_case *old, const snapshot_case *new,
                           moments *log_ratios) {
    static const change_kind kinds[] = {[SPEED_SAME] = CHANGE_SAME_SPEED,
                                        [SPEED_SLOWER] = CHANGE_SLOWER,
                                        [SPEED_FASTER] = CHANGE_FASTER,
                                        [SPEED_INCONCLUSIVE] = CHANGE_INCONCLUSIVE};
    speed_rules rules = {.threshold = compared->rules.threshold,
                         .cases = compared->timed + compared->rules.other_cases,
                         .paired = compared->rules.paired,
                         .other_machine = !text_equal(field_text(old->device, "name"),
                                                      field_text(new->device, "name"))};
    speed_change judged = speed_judge(&old->timed, &new->timed, &rules);
    note(compared, kinds[judged.verdict], old, new)->speed = judged;
    compared->speeds += timings_exist(&new->timed) && old->timed.warm == new->timed.warm;
    compared->inexcusable +=
        judged.verdict == SPEED_INCONCLUSIVE && 1 + judged.change > SPEED_EXCUSABLE_RATIO;
    if (!isnan(judged.change)) {
        moments_add(log_ratios, log1p(judged.change));
    }
}

static void compare_case(comparison *compared, const snapshot_case *new, moments *log_ratios) {
    const snapshot_case *old = snapshot_find(compared->old, new->name);
    compare_verdicts(compared, old, new);
    compared->shared += old != NULL;
    if (old == NULL || !was_checked(old) || !was_checked(new)) {
        return;
    }
    compared->checked++;
    compare_arithmetic(compared, old, new);
    if (compared->same_inputs) {
        compare_outputs(compared, old, new);
    }
    if (timings_exist(&old->timed) && new->result.status == RESULT_PASS) {
        compare_speeds(compared, old, new, log_ratios);
    }
}

static void add_differing_facts(json_t *differences, json_t *names, const comparison *compared) {
    for (void *at = json_object_iter(names); at != NULL; at = json_object_iter_next(names, at)) {
        const char *name = json_object_iter_key(at);
        const char *old = field_text(compared->old->facts, name);
        const char *new = field_text(compared->new->facts, name);
        if (!text_equal(old, new)) {
            json_object_set_new(differences, name, json_pack("[s?s?]", old, new));
        }
    }
}

comparison comparison_make(const snapshot *old, const snapshot *new, const compare_rules *rules) {
    const char *old_seed = field_text(old->header, "seed");
    const char *new_seed = field_text(new->header, "seed");
    comparison compared = {.old = old, .new = new, .rules = *rules, .environment = json_object()};
    compared.same_inputs = old_seed == NULL || new_seed == NULL || text_equal(old_seed, new_seed);
    for (size_t i = 0; i < new->count; i++) {
        compared.timed += timed_in_both(snapshot_find(old, new->cases[i].name), &new->cases[i]);
    }
    moments log_ratios = {0};
    for (size_t i = 0; i < new->count; i++) {
        compare_case(&compared, &new->cases[i], &log_ratios);
    }
    for (size_t i = 0; i < old->count; i++) {
        const snapshot_case *entry = &old->cases[i];
        if (snapshot_find(new, entry->name) == NULL) {
            note(&compared, was_checked(entry) ? CHANGE_VANISHED : CHANGE_REMOVED, entry, NULL);
        }
    }
    compared.mean_change = expm1(estimate_mean(log_ratios).value);
    add_differing_facts(compared.environment, old->facts, &compared);
    add_differing_facts(compared.environment, new->facts, &compared);
    return compared;
}

bool comparison_fails_on(const comparison *compared, change_kind kind) {
    /* Runs with no case in common are a mistake in the arguments, not a loss of every case. */
    return kind == CHANGE_BROKE || kind == CHANGE_NOW_SKIPPED || kind == CHANGE_SLOWER ||
           kind == CHANGE_LESS_ACCURATE || (kind == CHANGE_VANISHED && compared->shared > 0) ||
           ((kind == CHANGE_BITS || kind == CHANGE_ARITHMETIC) && compared->rules.same_bits);
}

/* Whether it has times, or would have if its timed cases had passed. */
static bool is_about_speed(const snapshot *run) {
    bool passed = false;
    for (size_t i = 0; i < run->count; i++) {
        if (timings_exist(&run->cases[i].timed)) {
            return true;
        }
        passed = passed || run->cases[i].result.status == RESULT_PASS;
    }
    const char *command = field_text_or(run->header, "command", "bench");
    return text_equal(command, "qualify") || (text_equal(command, "bench") && !passed);
}

const char *comparison_obstacle(const comparison *compared) {
    if (compared->shared == 0) {
        return "nothing to compare: the runs have no case in common (an id starts with its "
               "target's label, which --target LABEL=PATH sets)";
    }
    if (compared->checked == 0) {
        return "nothing to compare: no case was checked in both runs";
    }
    if (compared->counts[CHANGE_UNCHECKED] > 0 || json_array_size(compared->new->troubles) > 0) {
        return "the new run could not do all of its job";
    }
    if (compared->rules.same_bits && compared->digested == 0) {
        return compared->same_inputs ? "--same-bits: no case has a digest in both runs"
                                     : "--same-bits: the runs have different seeds";
    }
    if (compared->rules.same_accuracy && compared->measured == 0) {
        return compared->same_inputs
                   ? "--accuracy-threshold: no case has a metric of accuracy in both runs"
                   : "--accuracy-threshold: the runs have different seeds";
    }
    if (compared->speeds == 0 && (is_about_speed(compared->old) || is_about_speed(compared->new))) {
        return "no time was compared: no case passed and was timed on both sides, with the same "
               "--cache";
    }
    if (compared->inexcusable > 0) {
        return "an inconclusive case takes several times as long as it did, which "
               "--allow-inconclusive does not excuse: repeat more often or on a quiet device";
    }
    if (compared->counts[CHANGE_INCONCLUSIVE] > 0 && !compared->rules.allow_inconclusive) {
        return "some cases are inconclusive: repeat more often or on a quiet device, or pass "
               "--allow-inconclusive";
    }
    return NULL;
}

outcome comparison_outcome(const comparison *compared) {
    for (change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
        if (compared->counts[kind] > 0 && comparison_fails_on(compared, kind)) {
            return OUTCOME_FINDINGS;
        }
    }
    return comparison_obstacle(compared) != NULL ? OUTCOME_COULD_NOT : OUTCOME_HELD;
}

bool compare_rules_set_accuracy(compare_rules *rules, const char *percent, problem *why) {
    rules->same_accuracy = percent != NULL;
    return percent == NULL || speed_parse_threshold(percent, &rules->accuracy_threshold, why) ||
           problem_set(why, "--accuracy-threshold takes a percentage, such as 50%%, not '%s'",
                       percent);
}

char *comparison_summary(const comparison *compared) {
    static const char *const phrases[CHANGE_KIND_COUNT] = {"newly failing",
                                                           "vanished",
                                                           "now skipped",
                                                           "slower",
                                                           "less accurate",
                                                           "unchecked",
                                                           "inconclusive",
                                                           "with changed arithmetic",
                                                           "with changed bits",
                                                           "with changed accuracy",
                                                           "fixed",
                                                           "with another verdict",
                                                           "faster",
                                                           "added",
                                                           "removed",
                                                           "at the same speed"};
    text summary = {0};
    for (change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
        if (compared->counts[kind] > 0) {
            text_add(&summary, "%s%zu %s", summary.length > 0 ? ", " : "", compared->counts[kind],
                     phrases[kind]);
        }
    }
    if (summary.length == 0) {
        text_add(&summary, "%s", compared->checked > 0 ? "no change" : "nothing was compared");
    }
    return text_take(&summary);
}

void comparison_free(comparison *compared) {
    free(compared->changes);
    json_decref(compared->environment);
    *compared = (comparison){0};
}
