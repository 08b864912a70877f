#include "suites/family.h"

#include "core/text.h"

#include <stdlib.h>
#include <strings.h>

const family *family_find(const char *name, problem *why) {
    for (size_t i = 0; families[i] != NULL; i++) {
        if (strcasecmp(families[i]->name, name) == 0) {
            return families[i];
        }
    }
    text choices = {0};
    for (size_t i = 0; families[i] != NULL; i++) {
        text_add(&choices, "%s%s", i > 0 ? " " : "", families[i]->name);
    }
    char *names = text_take(&choices);
    text_unknown_operation(why, "family", name, names);
    free(names);
    return NULL;
}

bool family_has_key(const family *of, const char *name) {
    const table_key *key = of->keys;
    while (key->name != NULL && !text_equal(key->name, name)) {
        key++;
    }
    return key->name != NULL;
}
