#include "suites/promises.h"

#include "core/fields.h"
#include "core/text.h"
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

static bool known_to_any_family(const char *name) {
    for (size_t i = 0; families[i] != NULL; i++) {
        if (find(families[i]->promises, name) != NULL) {
            return true;
        }
    }
    return false;
}

static bool refuse_unknown(const family *asked, const char *name, problem *why) {
    const promise_key *const lists[] = {shared_promises, asked->promises};
    text choices = {0};
    for (size_t i = 0; i < 2; i++) {
        for (const promise_key *key = lists[i]; key != NULL && key->name != NULL; key++) {
            text_add(&choices, "%s%s", choices.length > 0 ? " " : "", key->name);
        }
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
    key = key != NULL ? key : find(asked->promises, pair);
    if (key == NULL) {
        return from_newer_target || known_to_any_family(pair) || refuse_unknown(asked, pair, why);
    }
    table_key described = {.name = key->name, .type = key->type, .choices = key->choices};
    char *settled = spelling_settle(&described, value, why);
    bool read = settled != NULL;
    field_set_text(promises, key->name, settled);
    free(settled);
    return read || problem_prefix(why, "in the promise %s: ", key->name);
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
