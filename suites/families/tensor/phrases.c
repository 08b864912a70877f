#include "suites/families/tensor/phrases.h"

#include "core/memory.h"
#include "core/number.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WORDS_MAX = RULE_VALUES_MAX + 3 };

typedef struct phrase_words {
    char *copy;
    char *word[WORDS_MAX];
    int count;
    const table_key *keys;
} phrase_words;

static phrase_words split(const char *phrase, size_t length, const table_key *keys) {
    phrase_words words = {.copy = text_format("%.*s", (int)length, phrase), .keys = keys};
    char *rest = NULL;
    for (char *word = strtok_r(words.copy, " \t\n", &rest); word != NULL && words.count < WORDS_MAX;
         word = strtok_r(NULL, " \t\n", &rest)) {
        if (words.count > 0 || !text_has_word("a an", word)) {
            words.word[words.count++] = word;
        }
    }
    return words;
}

/* In `pattern`, `_` is any one word and a last `*` is one or more. */
static bool has_form(const phrase_words *words, const char *pattern) {
    int matched = 0;
    for (const char *at = pattern; *at != '\0'; at += strspn(at, " "), matched++) {
        size_t length = strcspn(at, " ");
        if (matched == words->count) {
            return false;
        }
        const char *word = words->word[matched];
        if (*at == '*') {
            return true;
        }
        if (*at != '_' && (strlen(word) != length || strncmp(word, at, length) != 0)) {
            return false;
        }
        at += length;
    }
    return matched == words->count;
}

static bool read_number(const phrase_words *words, int index, phrase_number *number, problem *why) {
    const char *word = index < words->count ? words->word[index] : "";
    *number = (phrase_number){0};
    if (!isalpha((unsigned char)word[0]) && word[0] != '_') {
        return number_parse_real(word, &number->value, why) &&
               (isfinite(number->value) || problem_set(why, "give a finite number, not %s", word));
    }
    text names = {0};
    for (const table_key *key = words->keys; key->name != NULL; key++) {
        if (key->type != KEY_SHAPE && key->type != KEY_FLAG) {
            text_add(&names, "%s%s", names.length > 0 ? " " : "", key->name);
            number->key = text_equal(key->name, word) ? key->name : number->key;
        }
    }
    char *choices = text_take(&names);
    bool known = number->key != NULL || text_unknown(why, "extent or attribute", word, choices);
    free(choices);
    return known;
}

static bool read_count(const phrase_words *words, int index, phrase_number *number, problem *why) {
    return read_number(words, index, number, why) &&
           (number->key != NULL ||
            (number->value >= 1 && number->value <= 0x1p53 &&
             number->value == rint(number->value)) ||
            problem_set(why, "give a whole number from 1, not %.100s", words->word[index]));
}

bool domain_read(input_domain *domain, const char *phrase, const table_key *keys, problem *why) {
    static const char *const forms[] = {
        [DOMAIN_ANY] = "any",
        [DOMAIN_FINITE] = "finite",
        [DOMAIN_POSITIVE] = "positive",
        [DOMAIN_BETWEEN] = "between _ and _",
        [DOMAIN_INDEX] = "index below _",
        [DOMAIN_MASK] = "mask",
    };
    phrase_words words = split(phrase, strlen(phrase), keys);
    bool has_ignored = has_form(&words, "index below _ or _");
    size_t kind = 0;
    while (kind < COUNT_OF(forms) && !has_form(&words, forms[kind])) {
        kind++;
    }
    kind = has_ignored ? DOMAIN_INDEX : kind;
    *domain = (input_domain){.kind = (domain_kind)kind, .has_ignored = has_ignored};
    bool read = kind < COUNT_OF(forms) ||
                problem_set(why,
                            "unknown domain '%.100s'; write `any`, `finite`, `positive`, `between "
                            "0 and 1`, `index below n` or `mask`",
                            phrase);
    if (kind == DOMAIN_INDEX) {
        read = read_count(&words, 2, &domain->most, why) &&
               (!has_ignored || read_number(&words, 4, &domain->ignored, why));
    } else if (kind == DOMAIN_BETWEEN) {
        read = read_number(&words, 1, &domain->least, why) &&
               read_number(&words, 3, &domain->most, why);
    }
    free(words.copy);
    return read;
}

extent_rule extent_rule_for(const char *name) {
    return (extent_rule){.name = name, .most.value = 0x1p62, .multiple.value = 1};
}

static bool read_usual(extent_rule *rule, const phrase_words *words, int first, problem *why) {
    bool read = words->count - first <= RULE_VALUES_MAX ||
                problem_set(why, "give at most %d values", RULE_VALUES_MAX);
    rule->usual_count = 0;
    for (int i = first; read && i < words->count; i++) {
        read = number_parse_count(words->word[i], &rule->usual[rule->usual_count++], why);
    }
    return read;
}

static bool read_rule(extent_rule *rule, const phrase_words *words, problem *why) {
    if (has_form(words, "even")) {
        rule->multiple = (phrase_number){.value = 2};
        return true;
    }
    if (has_form(words, "power of 2") || has_form(words, "power of two")) {
        rule->power_of_two = true;
        return true;
    }
    if (has_form(words, "one of *") || has_form(words, "usually *")) {
        rule->only_usual = has_form(words, "one of *");
        return read_usual(rule, words, rule->only_usual ? 2 : 1, why);
    }
    phrase_number *limit = has_form(words, "multiple of _") ? &rule->multiple
                           : has_form(words, "at least _")  ? &rule->least
                           : has_form(words, "at most _")   ? &rule->most
                                                            : NULL;
    return limit != NULL
               ? read_count(words, 2, limit, why)
               : problem_set(why, "unknown rule for an extent; write `even`, `multiple of "
                                  "8`, `power of 2`, `at least 2`, `at most n`, `one of "
                                  "64 128` or `usually 64 128`, with commas between rules");
}

bool extent_rule_read(extent_rule *rule, const char *phrases, const table_key *keys, problem *why) {
    for (const char *at = phrases;; at++) {
        size_t length = strcspn(at, ",");
        phrase_words words = split(at, length, keys);
        bool read = read_rule(rule, &words, why);
        free(words.copy);
        at += length;
        if (!read || *at == '\0') {
            return read;
        }
    }
}

static int64_t limit_of(phrase_number number, const test_case *subject) {
    return (int64_t)fmin(fmax(phrase_value(number, subject), 0), 0x1p62);
}

int64_t extent_rule_nearest(const extent_rule *rule, const test_case *subject, int64_t wanted) {
    if (rule->only_usual) {
        int64_t above = INT64_MAX;
        int64_t greatest = 0;
        for (int i = 0; i < rule->usual_count; i++) {
            above = rule->usual[i] >= wanted && rule->usual[i] < above ? rule->usual[i] : above;
            greatest = rule->usual[i] > greatest ? rule->usual[i] : greatest;
        }
        return above < INT64_MAX ? above : greatest;
    }
    int64_t least = limit_of(rule->least, subject);
    int64_t most = limit_of(rule->most, subject);
    int64_t step = limit_of(rule->multiple, subject);
    step = step > 0 ? step : 1;
    int64_t value = wanted < least ? least : wanted > most ? most : wanted;
    if (rule->power_of_two) {
        int64_t power = 1;
        while ((power < value || power < step) && power <= most / 2) {
            power *= 2;
        }
        return power;
    }
    value += (step - value % step) % step;
    return value <= most || value == step ? value : value - step;
}
