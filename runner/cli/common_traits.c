#include "runner/cli/common_traits.h"

#include "core/memory.h"
#include "core/text.h"
#include "suites/case.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TRAITS_NAMED = 6, MODULUS_BITS_MOST = 16 };

/* Some hundred traits are tried, so each must be this unlikely to come about by chance. */
static const double chance_allowed = 1e-3;

/* The number that a trait is about: a count, or something of a shape. */
typedef enum key_aspect { OF_VALUE, OF_FIRST, OF_LAST, OF_PRODUCT, ASPECT_COUNT } key_aspect;

typedef enum trait_test {
    IS_SAME,
    IS_NOT_DEFAULT,
    IS_AT_LEAST,
    IS_AT_MOST,
    HAS_REMAINDER,
    IS_NO_MULTIPLE
} trait_test;

typedef struct case_trait {
    const table_key *key;
    key_aspect aspect;
    trait_test test;
    const char *same;
    int64_t number;
    int64_t modulus;
} case_trait;

typedef struct trait_search {
    const case_sample *failed;
    const test_case **alike; /* the passes that have every trait named so far */
    size_t alike_count;
    case_trait best;
    size_t best_count; /* of the passes that have it too */
} trait_search;

/* -1 if the case has no such number. */
static int64_t number_of(const case_trait *trait, const test_case *subject) {
    int64_t shape[VIEW_RANK_MAX];
    int rank = case_shape(subject, trait->key->name, shape);
    int64_t product = 1;
    for (int axis = 0; trait->aspect == OF_PRODUCT && axis < rank; axis++) {
        product = __builtin_mul_overflow(product, shape[axis], &product) ? INT64_MAX : product;
    }
    return rank == 0                     ? -1
           : trait->aspect == OF_PRODUCT ? product
                                         : shape[trait->aspect == OF_LAST ? rank - 1 : 0];
}

static bool has_trait(const case_trait *trait, const test_case *subject) {
    if (trait->test == IS_SAME || trait->test == IS_NOT_DEFAULT) {
        return trait->test == IS_SAME ? case_is(subject, trait->key->name, trait->same)
                                      : case_has(subject, trait->key->name);
    }
    int64_t number = number_of(trait, subject);
    return number >= 0 && (trait->test == IS_AT_LEAST     ? number >= trait->number
                           : trait->test == IS_AT_MOST    ? number <= trait->number
                           : trait->test == HAS_REMAINDER ? number % trait->modulus == trait->number
                                                          : number % trait->modulus != 0);
}

static void consider(trait_search *search, case_trait trait) {
    for (size_t i = 0; i < search->failed->count; i++) {
        if (!has_trait(&trait, &search->failed->cases[i])) {
            return;
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < search->alike_count; i++) {
        count += has_trait(&trait, search->alike[i]);
    }
    /* The trait was fitted to one failure, so only the others are evidence. */
    double share = (double)(count + 1) / (double)(search->alike_count + 1);
    if (pow(share, (double)search->failed->count - 1) < chance_allowed &&
        count < search->best_count) {
        search->best = trait;
        search->best_count = count;
    }
}

static void consider_numbers(trait_search *search, const table_key *key, key_aspect aspect) {
    case_trait trait = {.key = key, .aspect = aspect};
    int64_t first = number_of(&trait, search->failed->cases);
    int64_t least = first;
    int64_t most = first;
    for (size_t i = 1; i < search->failed->count; i++) {
        int64_t number = number_of(&trait, &search->failed->cases[i]);
        least = number < least ? number : least;
        most = number > most ? number : most;
    }
    consider(search, (case_trait){key, aspect, IS_AT_LEAST, .number = least});
    consider(search, (case_trait){key, aspect, IS_AT_MOST, .number = most});
    for (int64_t modulus = 2; modulus <= 1 << MODULUS_BITS_MOST && modulus <= most; modulus *= 2) {
        consider(search, (case_trait){key, aspect, HAS_REMAINDER, NULL, first % modulus, modulus});
        consider(search, (case_trait){key, aspect, IS_NO_MULTIPLE, .modulus = modulus});
    }
}

/* The trait that the fewest of the remaining passes have. */
static bool find_best(trait_search *search) {
    const test_case *first = search->failed->cases;
    search->best_count = search->alike_count;
    for (const table_key *key = first->family->keys; key->name != NULL; key++) {
        if (key->type == KEY_DATA || key->type == KEY_EXPECT) {
            continue;
        }
        consider(search, (case_trait){key, .test = IS_SAME, .same = case_text(first, key->name)});
        consider(search, (case_trait){key, .test = IS_NOT_DEFAULT});
        for (key_aspect aspect = OF_VALUE; aspect < ASPECT_COUNT; aspect++) {
            if (key->type == (aspect == OF_VALUE ? KEY_COUNT : KEY_SHAPE)) {
                consider_numbers(search, key, aspect);
            }
        }
    }
    return search->best_count < search->alike_count;
}

static void add_trait(text *built, const case_trait *trait) {
    static const char *const aspects[] = {"", "the first extent of ", "the last extent of ",
                                          "the product of "};
    text_add(built, "%s%s is ", aspects[trait->aspect], trait->key->name);
    if (trait->test == IS_SAME) {
        text_add(built, "%s", trait->same != NULL ? trait->same : "not set");
    } else if (trait->test == IS_NOT_DEFAULT) {
        const char *fallback = trait->key->fallback;
        text_add(built, "%s%s", fallback != NULL ? "not " : "set",
                 fallback != NULL ? fallback : "");
    } else if (trait->modulus == 0) {
        text_add(built, "at %s %" PRId64, trait->test == IS_AT_LEAST ? "least" : "most",
                 trait->number);
    } else if (trait->number > 0) {
        text_add(built, "%" PRId64 " more than a multiple of %" PRId64, trait->number,
                 trait->modulus);
    } else {
        text_add(built, "%s multiple of %" PRId64, trait->test == HAS_REMAINDER ? "a" : "no",
                 trait->modulus);
    }
}

char *traits_in_common(const case_sample *failed, const case_sample *passed) {
    trait_search search = {failed, memory_array(passed->count + 1, sizeof(test_case *)),
                           .alike_count = passed->count};
    for (size_t i = 0; i < passed->count; i++) {
        search.alike[i] = &passed->cases[i];
    }
    text built = {0};
    for (int named = 0; named < TRAITS_NAMED && find_best(&search); named++) {
        text_add(&built, "%s", named == 0 ? "in all of them " : ", and ");
        add_trait(&built, &search.best);
        size_t kept = 0;
        for (size_t i = 0; i < search.alike_count; i++) {
            search.alike[kept] = search.alike[i];
            kept += has_trait(&search.best, search.alike[i]);
        }
        search.alike_count = kept;
    }
    if (built.length > 0) {
        text_add(&built, "; %zu of %zu that passed are like that too", search.alike_count,
                 passed->count);
    } else {
        text_add(&built, "%s",
                 passed->count == 0  ? "none passed"
                 : failed->count < 4 ? "too few to tell what they have in common"
                                     : "no key sets them apart from those that passed");
    }
    free((void *)search.alike);
    return text_take(&built);
}
