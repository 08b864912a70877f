#include "runner/cli/options.h"

#include "core/memory.h"
#include "core/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const option *command_option(const command *chosen, size_t index) {
    for (size_t group = 0; group < COMMAND_OPTION_GROUPS; group++) {
        for (const option *at = chosen->options[group]; at != NULL && at->name != NULL; at++) {
            if (index-- == 0) {
                return at;
            }
        }
    }
    return NULL;
}

static void add_word(word_list *list, const char *word) {
    list->words = memory_grow(list->words, list->count, sizeof *list->words);
    list->words[list->count++] = word;
}

static bool store(const option *described, const char *value, void *settings, problem *why) {
    void *member = (char *)settings + described->offset;
    wide_integer whole = 0;
    double real = 0;
    switch (described->type) {
    case OPTION_FLAG:
        *(bool *)member = true;
        return value == NULL || problem_set(why, "it takes no value");
    case OPTION_TEXT:
        *(const char **)member = value;
        return described->choices == NULL || text_has_word(described->choices, value) ||
               text_unknown(why, described->name, value, described->choices);
    case OPTION_LIST:
        add_word(member, value);
        return true;
    case OPTION_UNSIGNED:
        if (!number_parse_integer(value, 0, UINT64_MAX, &whole, why)) {
            return false;
        }
        *(uint64_t *)member = (uint64_t)whole;
        return true;
    default:
        if (!number_parse_real(value, &real, why) || !isfinite(real) || real <= 0) {
            return problem_set(why, "'%.100s' is not a number above zero", value);
        }
        *(double *)member = real;
        return true;
    }
}

static const option *find(const command *chosen, const char *argument, problem *why) {
    char *name = text_format("%.*s", (int)strcspn(argument, "="), argument);
    text names = {0};
    const option *found = NULL;
    for (size_t i = 0; found == NULL && command_option(chosen, i) != NULL; i++) {
        const option *candidate = command_option(chosen, i);
        text_add(&names, "--%s ", candidate->name);
        found = text_starts_with(name, "--") && text_equal(candidate->name, name + 2) ? candidate
                                                                                      : NULL;
    }
    if (found == NULL) {
        text_add(&names, "--help");
        text_unknown(why, "option", name, names.data);
    }
    free(names.data);
    free(name);
    return found;
}

static bool is_option(const char *argument) {
    char *end = NULL;
    (void)strtod(argument, &end);
    return argument[0] == '-' && argument[1] != '\0' && end == argument;
}

/* Reads the option at `*at`, and moves that on if the value is the next argument. */
static bool read_option(invocation *parsed, int count, char **arguments, int *at, problem *why) {
    const option *found = find(parsed->chosen, arguments[*at], why);
    if (found == NULL) {
        return false;
    }
    const char *value = strchr(arguments[*at], '=');
    if (value != NULL) {
        value++;
    } else if (found->type != OPTION_FLAG) {
        if (*at + 1 == count || text_starts_with(arguments[*at + 1], "--")) {
            return problem_set(why, "--%s needs a value: %s", found->name,
                               found->choices != NULL ? found->choices : found->placeholder);
        }
        value = arguments[++*at];
    }
    return store(found, value, parsed->settings, why) || problem_prefix(why, "--%s: ", found->name);
}

bool options_parse(invocation *parsed, const command *chosen, int count, char **arguments,
                   problem *why) {
    *parsed =
        (invocation){.chosen = chosen, .settings = memory_array(1, chosen->settings_size + 1)};
    bool sound = true;
    for (size_t i = 0; sound && command_option(chosen, i) != NULL; i++) {
        const option *described = command_option(chosen, i);
        sound = described->fallback == NULL ||
                store(described, described->fallback, parsed->settings, why);
    }
    bool options_ended = false;
    for (int i = 0; sound && i < count && !parsed->wants_help; i++) {
        if (options_ended || !is_option(arguments[i])) {
            add_word(&parsed->operands, arguments[i]);
        } else if (text_equal(arguments[i], "--")) {
            options_ended = true;
        } else if (text_has_word("--help -h", arguments[i])) {
            parsed->wants_help = true;
        } else {
            sound = read_option(parsed, count, arguments, &i, why);
        }
    }
    return sound;
}

void invocation_free(invocation *parsed) {
    for (size_t i = 0; command_option(parsed->chosen, i) != NULL; i++) {
        const option *described = command_option(parsed->chosen, i);
        if (described->type == OPTION_LIST) {
            free(((word_list *)((char *)parsed->settings + described->offset))->words);
        }
    }
    free(parsed->settings);
    free(parsed->operands.words);
}
