#include "runner/tables/lineup.h"

#include "core/memory.h"
#include "runner/home.h"
#include "runner/tables/catalog.h"
#include "suites/family.h"

#include <stdlib.h>

static int compare(const void *left, const void *right) {
    const candidate *one = left;
    const candidate *other = right;
    if (one->pinned != other->pinned) {
        return one->pinned ? 1 : -1;
    }
    if (one->least_tier != other->least_tier) {
        return one->least_tier < other->least_tier ? -1 : 1;
    }
    if (one->cost != other->cost) {
        return one->cost < other->cost ? -1 : 1;
    }
    return one->listed < other->listed ? -1 : 1;
}

static double elements_of(const test_case *subject) {
    for (const table_key *key = subject->family->keys; key->name != NULL; key++) {
        bool is_extent = text_equal(key->name, "size") || key->type == KEY_SHAPE;
        if (is_extent && case_has(subject, key->name)) {
            int64_t shape[VIEW_RANK_MAX];
            double elements = 1;
            for (int axis = case_shape(subject, key->name, shape); axis-- > 0;) {
                elements *= (double)shape[axis];
            }
            return elements;
        }
    }
    return 0;
}

static bool load_ending_in(case_list *list, const char *ending, problem *why) {
    char **paths = home_glob("tables/*/*-%s.yaml", ending);
    bool loaded = true;
    for (size_t i = 0; loaded && paths[i] != NULL; i++) {
        loaded = table_load(list, paths[i], ending, why);
    }
    home_glob_free(paths);
    return loaded;
}

bool lineup_load(lineup *cases, tier chosen, bool on_gpu, problem *why) {
    const char *names[] = {"cccl-reduce", "hpt-axes", "eigen-argmax", "numba-complex",
                           "cuda4py-curand"};
    case_list upstream = {0};
    case_list pinned = {0};
    *cases = (lineup){0};
    bool loaded = catalog_load(&cases->list, (word_list){0}, why) &&
                  catalog_load(&upstream, (word_list){names, COUNT_OF(names)}, why) &&
                  load_ending_in(&pinned, "pinned", why) && load_ending_in(&pinned, "worst", why);
    cases->first = cases->end = memory_array(cases->list.count, sizeof *cases->first);
    for (size_t i = 0; loaded && i < cases->list.count; i++) {
        const listed_case *listed = &cases->list.cases[i];
        tier least = on_gpu ? listed->gpu_tier : listed->host_tier;
        if (least <= chosen) {
            *cases->end++ = (candidate){
                .listed = listed,
                .least_tier = least,
                .cost = listed->subject.family->cost(&listed->subject),
                .elements = elements_of(&listed->subject),
                .pinned = json_object_get(pinned.places, listed->name) != NULL,
                .upstream = json_object_get(upstream.places, listed->name) != NULL,
            };
        }
    }
    qsort(cases->first, (size_t)(cases->end - cases->first), sizeof *cases->first, compare);
    case_list_free(&upstream);
    case_list_free(&pinned);
    return loaded;
}

void lineup_free(lineup *cases) {
    case_list_free(&cases->list);
    free(cases->first);
    *cases = (lineup){0};
}
