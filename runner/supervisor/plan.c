#include "runner/supervisor/plan.h"

#include "core/digest.h"
#include "core/memory.h"
#include "core/number.h"
#include "reports/record/record.h"
#include "runner/tables/catalog.h"
#include "suites/promises.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SHARDS_MAX = 4096 };

static bool read_shard(plan *work, const char *written, problem *why) {
    const char *slash = strchr(written, '/');
    char *index = text_format("%.*s", (int)strcspn(written, "/"), written);
    bool sound = slash != NULL && number_parse_count(index, &work->shard_index, why) &&
                 number_parse_count(slash + 1, &work->shard_count, why) && work->shard_index >= 1 &&
                 work->shard_index <= work->shard_count && work->shard_count <= SHARDS_MAX;
    free(index);
    return sound ||
           problem_set(why, "--shard takes I/N with I from 1 to N and N up to %d, not '%s'",
                       SHARDS_MAX, written);
}

bool plan_load(plan *work, const run_settings *settings, problem *why) {
    *work = (plan){.list.timed = settings->timed};
    return read_shard(work, settings->shard, why) &&
           catalog_load(&work->list, settings->suites, why);
}

bool plan_has(const plan *work, size_t case_index, size_t target_index) {
    return work->runs_on[case_index] >> target_index & 1;
}

double plan_cost(const plan *work, size_t case_index) {
    return work->costs[case_index];
}

char *plan_id(const plan *work, size_t case_index, const run_target *target) {
    return text_format("%s/%s", target->label, work->list.cases[case_index].name);
}

static bool passes_filters(word_list filters, const char *id, bool *used) {
    bool passes = filters.count == 0;
    for (size_t i = 0; i < filters.count; i++) {
        if (text_matches(filters.words[i], id)) {
            used[i] = true;
            passes = true;
        }
    }
    return passes;
}

static bool serves(const run_target *target, const listed_case *listed) {
    const family *of = listed->subject.family;
    return target->families == NULL ||
           text_has_word(target->families, of->called_family != NULL
                                               ? of->called_family(&listed->subject)
                                               : of->name);
}

/* A bit for each target that serves a case of the suite, or of any if that is NULL. A suite with no
 * case of its own has them all. */
static uint32_t serving(const plan *work, const target_set *chosen, const char *suite) {
    uint32_t targets = 0;
    bool has_cases = false;
    for (size_t i = 0; i < work->list.count; i++) {
        const listed_case *listed = &work->list.cases[i];
        for (size_t j = 0; (suite == NULL || listed->suite == suite) && j < chosen->target_count;
             j++) {
            targets |= (uint32_t)serves(&chosen->targets[j], listed) << j;
            has_cases = true;
        }
    }
    return has_cases ? targets : UINT32_MAX;
}

static bool select_cases(plan *work, const target_set *chosen, const run_settings *settings,
                         problem *why) {
    bool *used = memory_array(settings->filters.count, sizeof *used);
    tier largest = tier_named(settings->tier);
    for (size_t i = 0; i < work->list.count; i++) {
        const listed_case *listed = &work->list.cases[i];
        for (size_t j = 0; j < chosen->target_count; j++) {
            const run_target *target = &chosen->targets[j];
            if ((target->on_gpu ? listed->gpu_tier : listed->host_tier) > largest ||
                !serves(target, listed)) {
                continue;
            }
            char *id = plan_id(work, i, target);
            if (passes_filters(settings->filters, id, used)) {
                work->runs_on[i] |= UINT32_C(1) << j;
                work->digest = digest_text(work->digest, id);
            }
            free(id);
        }
        if (work->runs_on[i] != 0) {
            work->costs[i] = 5e-4 + listed->subject.family->cost(&listed->subject);
        }
    }
    const char *suite = settings->suites.count == 1 ? settings->suites.words[0] : "";
    bool all_used = true;
    for (size_t i = 0; all_used && i < settings->filters.count; i++) {
        all_used =
            used[i] ||
            problem_environment(
                why,
                "the filter '%s' matches no case of the %s tier%s%s; it must match a "
                "whole id, as '*/sum/*' does, and `assay list` prints the ids",
                settings->filters.words[i], settings->tier, *suite != '\0' ? " of " : "", suite);
    }
    free(used);
    return all_used;
}

typedef struct weighed {
    double cost;
    size_t index;
} weighed;

static int heaviest_first(const void *left, const void *right) {
    const weighed *first = left;
    const weighed *second = right;
    if (first->cost != second->cost) {
        return first->cost > second->cost ? -1 : 1;
    }
    return first->index < second->index ? -1 : 1;
}

/* Gives each case, heaviest first, to the lightest shard. A case's targets stay together, so that
 * `bench` can compare them. */
static void keep_shard(plan *work) {
    weighed *order = memory_array(work->list.count, sizeof *order);
    double *loads = memory_array((size_t)work->shard_count, sizeof *loads);
    for (size_t i = 0; i < work->list.count; i++) {
        order[i] = (weighed){plan_cost(work, i) * __builtin_popcount(work->runs_on[i]), i};
    }
    qsort(order, work->list.count, sizeof *order, heaviest_first);
    for (size_t i = 0; i < work->list.count; i++) {
        int64_t lightest = 0;
        for (int64_t shard = 1; shard < work->shard_count; shard++) {
            lightest = loads[shard] < loads[lightest] ? shard : lightest;
        }
        loads[lightest] += order[i].cost;
        if (lightest + 1 != work->shard_index) {
            work->runs_on[order[i].index] = 0;
        }
    }
    free(loads);
    free(order);
}

static uint32_t busy_targets(const plan *work) {
    uint32_t busy = 0;
    for (size_t i = 0; i < work->list.count; i++) {
        busy |= work->runs_on[i];
    }
    return busy;
}

static bool check_promises(const plan *work, const char *promises, problem *why) {
    text known = {0};
    const family *last = NULL;
    for (size_t i = 0; i < work->list.count; i++) {
        if (work->runs_on[i] != 0 && work->list.cases[i].subject.family != last) {
            last = work->list.cases[i].subject.family;
            char *own = promises_of_family(last, promises);
            text_add(&known, "%s", own);
            free(own);
        }
    }
    bool sound = promises_require_known(promises, known.data, why);
    free(known.data);
    return sound;
}

bool plan_assign(plan *work, const target_set *chosen, const run_settings *settings, problem *why) {
    work->runs_on = memory_array(work->list.count, sizeof *work->runs_on);
    work->costs = memory_array(work->list.count, sizeof *work->costs);
    for (size_t i = 0; i < settings->suites.count; i++) {
        if (serving(work, chosen, settings->suites.words[i]) == 0) {
            return problem_environment(why,
                                       "nothing to check: no target serves the suite '%s'; "
                                       "`assay targets` shows the families of each",
                                       settings->suites.words[i]);
        }
    }
    if (!select_cases(work, chosen, settings, why)) {
        return false;
    }
    uint32_t busy_in_any_shard = busy_targets(work);
    if (busy_in_any_shard == 0) {
        return problem_environment(why,
                                   "nothing to check: the %s tier of these suites has no case for "
                                   "these targets; `assay targets` shows the families of each",
                                   settings->tier);
    }
    for (size_t j = 0; j < settings->targets.count; j++) {
        if (!(serving(work, chosen, NULL) >> j & 1)) {
            return problem_environment(why, "nothing to check: the target '%s' serves only %s",
                                       chosen->targets[j].label, chosen->targets[j].families);
        }
        if (!(busy_in_any_shard >> j & 1)) {
            return problem_environment(
                why, "nothing to check: the %s tier%s no case for the target '%s'", settings->tier,
                settings->filters.count > 0 ? " and the filters leave" : " has",
                chosen->targets[j].label);
        }
    }
    /* The later stages of `qualify` run fewer families than its first. */
    bool whole = settings->variant == NULL || text_equal(settings->variant, "machine");
    if (whole && !check_promises(work, chosen->promises, why)) {
        return false;
    }
    if (work->shard_count > 1) {
        keep_shard(work);
    }
    work->busy = busy_targets(work);
    return work->busy != 0 ||
           problem_environment(why,
                               "nothing to check: shard %" PRId64 " is empty; use fewer shards",
                               work->shard_index);
}

/* Takes over the phrase. */
static void note_named(score *counted, const case_result *result, char *phrase) {
    char *valid = text_valid_utf8(phrase);
    score_note_named(counted, valid, result->status != RESULT_SKIP);
    free(valid);
    free(phrase);
}

void plan_note_named(const plan *work, const run_settings *settings, const case_result *result,
                     score *counted) {
    if (settings->targets.count > 0) {
        note_named(counted, result,
                   text_format("on %.*s", (int)strcspn(result->id, "/"), result->id));
    }
    for (size_t i = 0; i < settings->filters.count; i++) {
        if (text_matches(settings->filters.words[i], result->id)) {
            note_named(counted, result,
                       text_format("under the filter '%s'", settings->filters.words[i]));
        }
    }
    const char *name = result_case_name(result);
    const json_t *place = json_object_get(work->list.places, name);
    if (settings->suites.count > 1 && place != NULL) {
        note_named(counted, result,
                   text_format("of %s", work->list.cases[json_integer_value(place)].suite));
        const char *suite = NULL;
        json_t *ignored = NULL;
        json_object_foreach(json_object_get(work->list.sharers, name), suite, ignored) {
            note_named(counted, result, text_format("of %s", suite));
        }
    }
}

void plan_free(plan *work) {
    case_list_free(&work->list);
    free(work->runs_on);
    free(work->costs);
    *work = (plan){0};
}
