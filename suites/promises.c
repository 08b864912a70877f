#include "suites/promises.h"

#include "core/fields.h"
#include "suites/spelling.h"

#include <stdlib.h>
#include <string.h>

static const promise_key shared_promises[] = {
    /* The same call on the same buffers gives the same bits. */
    {"deterministic", KEY_WORD, "yes no"},
    /* `flush`: subnormal inputs and results may be taken as zero. */
    {"subnormals", KEY_WORD, "keep flush"},
    /* `own`: the work is not ordered on the stream given, so assay synchronises around it. */
    {"stream", KEY_WORD, "given own"},
    /* `run` waits for the device, so the stream is never held for it. */
    {"synchronises", KEY_WORD, "yes no"},
    {0},
};

static const promise_key *find(const promise_key *keys, const char *name) {
    for (; keys != NULL && keys->name != NULL; keys++) {
        if (strcmp(keys->name, name) == 0) {
            return keys;
        }
    }
    return NULL;
}

static char *settle(const promise_key *key, const char *value, problem *why) {
    table_key described = {.name = key->name, .type = key->type, .choices = key->choices};
    return spelling_settle(&described, value, why);
}

/* Families may give one name different values, as cmath and rng do `range`. */
static bool suits_any_family(const char *name, const char *value) {
    bool suits = false;
    for (size_t i = 0; !suits && families[i] != NULL; i++) {
        problem ignored;
        const promise_key *key = find(families[i]->promises, name);
        char *settled = key != NULL ? settle(key, value, &ignored) : NULL;
        suits = settled != NULL;
        free(settled);
    }
    return suits;
}

static const promise_key *find_in_any_family(const char *name) {
    const promise_key *key = NULL;
    for (size_t i = 0; key == NULL && families[i] != NULL; i++) {
        key = find(families[i]->promises, name);
    }
    return key;
}

static void add_names(text *choices, const promise_key *keys) {
    for (const promise_key *key = keys; key != NULL && key->name != NULL; key++) {
        if (choices->length == 0 || !text_has_word(choices->data, key->name)) {
            text_add(choices, "%s%s", choices->length > 0 ? " " : "", key->name);
        }
    }
}

static bool refuse_unknown(const family *asked, const char *name, problem *why) {
    text choices = {0};
    add_names(&choices, shared_promises);
    for (size_t i = 0; families[i] != NULL; i++) {
        bool applies = asked == NULL || text_equal(asked->name, families[i]->name);
        add_names(&choices, applies ? families[i]->promises : NULL);
    }
    text_unknown(why, "promise", name, choices.data);
    free(choices.data);
    return false;
}

static bool read_one(const family *asked, char *pair, bool from_newer_target, json_t *promises,
                     problem *why) {
    char *value = strchr(pair, '=');
    if (value == NULL) {
        return problem_set(why, "the promise '%.100s' has no value; write NAME=VALUE", pair);
    }
    *value++ = '\0';
    const promise_key *key = find(shared_promises, pair);
    key = key != NULL || asked == NULL ? key : find(asked->promises, pair);
    const promise_key *nearest = key != NULL ? key : find_in_any_family(pair);
    if (nearest == NULL) {
        return from_newer_target || refuse_unknown(asked, pair, why);
    }
    char *settled = settle(nearest, value, why);
    bool read = settled != NULL || suits_any_family(pair, value);
    field_set_text(promises, nearest->name, key != NULL ? settled : NULL);
    free(settled);
    return read || problem_prefix(why, "in the promise %s: ", nearest->name);
}

bool promises_read(const family *asked, const char *written, bool from_newer_target,
                   json_t *promises, problem *why) {
    char *copy = text_copy(written);
    char *rest = NULL;
    bool read = true;
    for (char *pair = strtok_r(copy, " ", &rest); read && pair != NULL;
         pair = strtok_r(NULL, " ", &rest)) {
        read = read_one(asked, pair, from_newer_target, promises, why);
    }
    free(copy);
    return read;
}

char *promises_of_user(word_list given, problem *why) {
    text joined = {0};
    for (size_t i = 0; i < given.count; i++) {
        text_add(&joined, "%s ", given.words[i]);
    }
    char *written = text_take(&joined);
    json_t *ignored = json_object();
    bool sound = promises_read(NULL, written, false, ignored, why);
    json_decref(ignored);
    if (!sound) {
        problem_prefix(why, "--promise: ");
        free(written);
        return NULL;
    }
    return written;
}

char *promises_of_family(const family *asked, const char *written) {
    char *copy = text_copy(written);
    char *rest = NULL;
    text known = {0};
    for (char *pair = strtok_r(copy, " ", &rest); pair != NULL; pair = strtok_r(NULL, " ", &rest)) {
        json_t *read = json_object();
        problem ignored;
        if (promises_read(asked, pair, false, read, &ignored) && json_object_size(read) > 0) {
            text_add(&known, "%s ", pair);
        }
        json_decref(read);
    }
    free(copy);
    return text_take(&known);
}

bool promises_require_known(const char *written, const char *known, problem *why) {
    char *copy = text_copy(written);
    char *rest = NULL;
    bool all = true;
    for (char *pair = strtok_r(copy, " ", &rest); all && pair != NULL;
         pair = strtok_r(NULL, " ", &rest)) {
        all = text_has_word(known, pair) ||
              problem_set(why,
                          "--promise: %.100s belongs to a family that is not being checked, so it "
                          "would change nothing",
                          pair);
    }
    free(copy);
    return all;
}
