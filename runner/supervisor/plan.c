#include "runner/supervisor/plan.h"

#include "core/digest.h"
#include "core/memory.h"
#include "core/number.h"
#include "runner/tables/catalog.h"
#include "suites/family.h"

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
    *work = (plan){0};
    return read_shard(work, settings->shard, why) &&
           catalog_load(&work->list, settings->suites, why);
}

bool plan_has(const plan *work, size_t case_index, size_t entrant_index) {
    return work->takers[case_index] >> entrant_index & 1;
}

double plan_cost(const plan *work, size_t case_index) {
    const test_case *subject = &work->list.cases[case_index].subject;
    return 5e-4 + subject->family->cost(subject);
}

char *plan_id(const plan *work, size_t case_index, const entrant *taker) {
    return text_format("%s/%s", taker->label, work->list.cases[case_index].name);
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

static bool serves(const entrant *taker, const listed_case *listed) {
    return taker->families == NULL || text_has_word(taker->families, listed->subject.family->name);
}

/* A target or suite that was named, and that nothing would exercise, must not pass unnoticed. */
static bool check_named(const plan *work, const roster *team, word_list suites, problem *why) {
    uint32_t serving = 0;
    for (size_t named = 0; named < suites.count; named++) {
        bool has_cases = false;
        uint32_t serving_suite = 0;
        for (size_t i = 0; i < work->list.count; i++) {
            const listed_case *listed = &work->list.cases[i];
            has_cases = has_cases || listed->suite == suites.words[named];
            for (size_t j = 0; listed->suite == suites.words[named] && j < team->entrant_count;
                 j++) {
                serving_suite |= (uint32_t)serves(&team->entrants[j], listed) << j;
            }
        }
        if (has_cases && serving_suite == 0) {
            return problem_environment(why,
                                       "nothing to check: no target serves the suite '%s'; "
                                       "`assay targets` shows the families of each",
                                       suites.words[named]);
        }
        serving |= serving_suite;
    }
    for (size_t j = 0; suites.count > 0 && !team->by_default && j < team->entrant_count; j++) {
        if (!(serving >> j & 1)) {
            return problem_environment(why, "nothing to check: the target '%s' serves only %s",
                                       team->entrants[j].label, team->entrants[j].families);
        }
    }
    return true;
}

static bool select_cases(plan *work, const roster *team, const run_settings *settings,
                         problem *why) {
    bool *used = memory_array(settings->filters.count, sizeof *used);
    tier chosen = tier_named(settings->tier);
    for (size_t i = 0; i < work->list.count; i++) {
        const listed_case *listed = &work->list.cases[i];
        for (size_t j = 0; j < team->entrant_count; j++) {
            const entrant *taker = &team->entrants[j];
            if ((taker->on_gpu ? listed->gpu_tier : listed->host_tier) > chosen ||
                !serves(taker, listed)) {
                continue;
            }
            char *id = plan_id(work, i, taker);
            if (passes_filters(settings->filters, id, used)) {
                work->takers[i] |= UINT32_C(1) << j;
                work->digest = digest_text(work->digest, id);
            }
            free(id);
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
        order[i] = (weighed){plan_cost(work, i) * __builtin_popcount(work->takers[i]), i};
    }
    qsort(order, work->list.count, sizeof *order, heaviest_first);
    for (size_t i = 0; i < work->list.count; i++) {
        int64_t lightest = 0;
        for (int64_t shard = 1; shard < work->shard_count; shard++) {
            lightest = loads[shard] < loads[lightest] ? shard : lightest;
        }
        loads[lightest] += order[i].cost;
        if (lightest + 1 != work->shard_index) {
            work->takers[order[i].index] = 0;
        }
    }
    free(loads);
    free(order);
}

static uint32_t busy_entrants(const plan *work) {
    uint32_t busy = 0;
    for (size_t i = 0; i < work->list.count; i++) {
        busy |= work->takers[i];
    }
    return busy;
}

bool plan_assign(plan *work, const roster *team, const run_settings *settings, problem *why) {
    work->takers = memory_array(work->list.count, sizeof *work->takers);
    if (!check_named(work, team, settings->suites, why) ||
        !select_cases(work, team, settings, why)) {
        return false;
    }
    uint32_t busy_in_any_shard = busy_entrants(work);
    if (busy_in_any_shard == 0) {
        return problem_environment(why,
                                   "nothing to check: the %s tier of these suites has no case for "
                                   "these targets; `assay targets` shows the families of each",
                                   settings->tier);
    }
    for (size_t j = 0; j < settings->targets.count; j++) {
        if (!(busy_in_any_shard >> j & 1)) {
            return problem_environment(
                why, "nothing to check: the %s tier%s no case for the target '%s'", settings->tier,
                settings->filters.count > 0 ? " and the filters leave" : " has",
                team->entrants[j].label);
        }
    }
    if (work->shard_count > 1) {
        keep_shard(work);
    }
    work->busy = busy_entrants(work);
    return work->busy != 0 ||
           problem_environment(why,
                               "nothing to check: shard %" PRId64 " is empty; use fewer shards",
                               work->shard_index);
}

void plan_free(plan *work) {
    case_list_free(&work->list);
    free(work->takers);
    *work = (plan){0};
}
