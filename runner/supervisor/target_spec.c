#include "runner/supervisor/target_spec.h"

#include "core/text.h"
#include "runner/home.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *target_spec_bundled_names(void) {
    return home_names("targets/*.[sp][oy]");
}

static bool find_bundled(target_spec *target, const char *name, problem *why) {
    char *names = target_spec_bundled_names();
    bool found = text_has_word(names, name);
    if (found) {
        target->bundled = true;
        target->path = home_path("targets/%s.so", name);
        if (access(target->path, F_OK) != 0) {
            free(target->path);
            target->path = home_path("targets/%s.py", name);
        }
    } else if (text_has_word(ASSAY_TARGETS_LEFT_OUT, name)) {
        problem_environment(why,
                            "the target '%s' needs the CUDA toolkit, and this assay was built "
                            "without it",
                            name);
    } else {
        text_unknown(why, "target", name, names);
    }
    free(names);
    return found;
}

static bool find_file(target_spec *target, const char *path, problem *why) {
    /* Without a slash, the dynamic loader would search the system's folders instead. */
    target->path = text_format("%s%s", strchr(path, '/') == NULL ? "./" : "", path);
    return access(path, R_OK) == 0 || problem_set(why, "target %s: %s", path, strerror(errno));
}

/* The length of the longest start of `written` that is a file and ends where options could begin,
 * or 0. A path may hold colons and equals signs of its own. */
static size_t file_length(const char *written) {
    char *path = text_copy(written);
    struct stat about;
    while (path[0] != '\0' && (strpbrk(path, "/.") == NULL || stat(path, &about) != 0)) {
        char *colon = strrchr(path, ':');
        *(colon != NULL ? colon : path) = '\0';
    }
    size_t length = strlen(path);
    free(path);
    return length;
}

/* The colon before the options, or NULL. */
static char *options_mark(char *place) {
    size_t length = file_length(place);
    if (length > 0) {
        return place[length] == ':' ? place + length : NULL;
    }
    char *colon = strchr(place, ':');
    while (colon != NULL && colon[1 + strcspn(colon + 1, "=/:")] != '=') {
        colon = strchr(colon + 1, ':');
    }
    return colon;
}

bool target_spec_parse(const char *written, target_spec *target, problem *why) {
    *target = (target_spec){.written = text_copy(written)};
    size_t label_length = strcspn(written, "=:/");
    if (written[label_length] == '=' && file_length(written) == 0) {
        target->label = text_format("%.*s", (int)label_length, written);
        if (label_length == 0 || strspn(written, TARGET_LABEL_CHARACTERS) != label_length) {
            return problem_set(why, "the label '%s' must be letters, digits, '.', '_', '+' and '-'",
                               target->label);
        }
        written += label_length + 1;
    }
    char *place = text_copy(written);
    char *colon = options_mark(place);
    target->options = text_copy(colon != NULL ? colon + 1 : "");
    if (colon != NULL) {
        *colon = '\0';
    }
    bool found = strpbrk(place, "/.") != NULL ? find_file(target, place, why)
                                              : find_bundled(target, place, why);
    target->adapter = found && text_ends_with(target->path, ".py");
    free(place);
    return found;
}

void target_spec_free(target_spec *target) {
    free(target->written);
    free(target->label);
    free(target->path);
    free(target->options);
    *target = (target_spec){0};
}
