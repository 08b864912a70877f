#include "suites/families/rng/steps.h"

#include "core/number.h"
#include "core/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORDS_MAX = 4, COUNT_MAX = 1 << 24 };

typedef struct words {
    const char *word[WORDS_MAX + 1];
    int count;
} words;

static const struct setting {
    const char *verb;
    const char *choices; /* of its argument, if that is a word */
    uint64_t largest;    /* of its argument, if that is a number */
} settings[] = {
    {"create", GENERATORS " default quasi unknown", 0},
    {"ordering", ORDERINGS " unknown", 0},
    {"seed", NULL, UINT64_MAX},
    {"offset", NULL, UINT64_MAX},
    {"dimensions", NULL, UINT32_MAX},
    {"destroy", NULL, 0},
    {"version", NULL, 0},
    {0},
};

static bool read_setting(const struct setting *kind, const words *line, step *read, problem *why) {
    bool takes_argument = kind->choices != NULL || kind->largest > 0;
    if (line->count != 1 + takes_argument) {
        return problem_set(why, "write '%s%s'", kind->verb,
                           !takes_argument         ? ""
                           : kind->choices != NULL ? " NAME"
                                                   : " NUMBER");
    }
    char argument[32] = "";
    wide_integer number = 0;
    if (kind->choices != NULL) {
        if (!text_has_word(kind->choices, line->word[1])) {
            return text_unknown(why, "name", line->word[1], kind->choices);
        }
        snprintf(argument, sizeof argument, "=%s", line->word[1]);
    } else if (takes_argument) {
        if (!number_parse_integer(line->word[1], 0, kind->largest, &number, why)) {
            return false;
        }
        snprintf(argument, sizeof argument, "=%" PRIu64, (uint64_t)number);
    }
    snprintf(read->sent, STEP_TEXT_SIZE, "%s%s", kind->verb, argument);
    argument[0] = takes_argument ? ' ' : '\0';
    snprintf(read->spelling, STEP_TEXT_SIZE, "%s%s", kind->verb, argument);
    return true;
}

static bool read_generating(law_kind kind, const words *line, step *read, problem *why) {
    bool rated = kind == LAW_POISSON;
    if (line->count != 3 + rated) {
        return problem_set(why, "write '%s DTYPE COUNT%s'", line->word[0], rated ? " RATE" : "");
    }
    law *of = &read->law;
    *of = (law){.kind = kind, .type = dtype_find(line->word[1], why), .stddev = 1, .rate = 1};
    wide_integer count = 0;
    if (of->type == NULL || !number_parse_integer(line->word[2], 0, COUNT_MAX, &count, why) ||
        (rated && !number_parse_real(line->word[3], &of->rate, why))) {
        return false;
    }
    if (!law_kind_takes(kind, of->type)) {
        return problem_set(why, "%s does not come in %s", line->word[0], of->type->name);
    }
    if (step_admits(read, 0, true) && !(of->rate > 0 && of->rate <= LAW_RATE_MAX && law_fits(of))) {
        return problem_set(why, "no %s can hold this rate; add '-> refused'", of->type->name);
    }
    char rate[NUMBER_TEXT_SIZE] = "";
    if (rated) {
        number_format_real(of->rate, rate);
    }
    read->generates = true;
    read->count = (int64_t)count;
    snprintf(read->sent, STEP_TEXT_SIZE, "%s%s%.30s", line->word[0], rated ? "=" : "", rate);
    snprintf(read->spelling, STEP_TEXT_SIZE, "%s %s %" PRId64 "%s%.30s", line->word[0],
             of->type->name, read->count, rated ? " " : "", rate);
    return true;
}

static words split(char *line) {
    words found = {.word = {""}};
    char *rest = NULL;
    for (char *word = strtok_r(line, " ", &rest); word != NULL && found.count <= WORDS_MAX;
         word = strtok_r(NULL, " ", &rest)) {
        found.word[found.count++] = word;
    }
    return found;
}

static bool read_expected(char *written, step *read, problem *why) {
    words found = split(written);
    const char *word = found.word[0];
    bool numbers = word[strspn(word, "0123456789|")] == '\0' && strlen(word) < STEP_TEXT_SIZE &&
                   word[0] != '|' && !text_ends_with(word, "|") && strstr(word, "||") == NULL;
    snprintf(read->expected, STEP_TEXT_SIZE, "%s", word);
    return (found.count == 1 && (numbers || text_has_word("refused gpu-only", word))) ||
           problem_set(why, "after '->' write a status, several as in 0|105, refused or gpu-only");
}

static bool read_step(char *line, step *read, problem *why) {
    *read = (step){.expected = "0"};
    char *arrow = strstr(line, "->");
    if (arrow != NULL) {
        *arrow = '\0';
        if (!read_expected(arrow + 2, read, why)) {
            return false;
        }
    }
    words found = split(line);
    for (const struct setting *kind = settings; kind->verb != NULL; kind++) {
        if (text_equal(found.word[0], kind->verb)) {
            return read_setting(kind, &found, read, why);
        }
    }
    law_kind kind = law_kind_find(found.word[0]);
    return kind != LAW_KIND_COUNT
               ? read_generating(kind, &found, read, why)
               : text_unknown(why, "step", found.word[0],
                              "create ordering seed offset dimensions destroy version raw uniform "
                              "normal lognormal poisson");
}

bool script_read(const test_case *subject, const char *key, script *read, problem *why) {
    const char *written = case_text(subject, key);
    char *lines = text_starts_with(written, "create ")
                      ? text_copy(written)
                      : text_format("create %s\n%s", case_text(subject, "generator"), written);
    char *rest = NULL;
    bool held = true;
    read->count = 0;
    for (char *line = strtok_r(lines, "\n", &rest); held && line != NULL;
         line = strtok_r(NULL, "\n", &rest)) {
        char *shown = text_copy(line);
        held = read->count < STEPS_MAX
                   ? read_step(line, &read->steps[read->count++], why) ||
                         problem_prefix(why, "in the step '%.100s': ", shown)
                   : problem_set(why, "a script has at most %d steps; split it", STEPS_MAX - 1);
        free(shown);
    }
    free(lines);
    why->subject = held ? NULL : key;
    return held;
}

bool script_settle(test_case *subject, const char *key, script *read, problem *why) {
    if (!script_read(subject, key, read, why)) {
        return false;
    }
    text lines = {0};
    for (int i = !text_starts_with(case_text(subject, key), "create "); i < read->count; i++) {
        const step *taken = &read->steps[i];
        bool usual = text_equal(taken->expected, "0");
        text_add(&lines, "%s%s%s%s", lines.length > 0 ? "\n" : "", taken->spelling,
                 usual ? "" : " -> ", usual ? "" : taken->expected);
    }
    char *settled = text_take(&lines);
    case_set(subject, key, "%s", settled);
    free(settled);
    return true;
}

bool step_admits(const step *taken, int32_t status, bool on_gpu) {
    if (text_has_word("refused gpu-only", taken->expected)) {
        bool refuses = !on_gpu || text_equal(taken->expected, "refused");
        /* cuRAND's other statuses tell of a failure, not of a refusal. */
        return refuses ? status >= 103 && status <= 105 : status == 0;
    }
    for (const char *at = taken->expected; *at != '\0';) {
        char *end = NULL;
        if (strtol(at, &end, 10) == status) {
            return true;
        }
        at = end + (*end == '|');
    }
    return false;
}

bool step_yields(const step *taken) {
    return taken->generates && text_equal(taken->expected, "0");
}
