#include "runner/home.h"

#include "core/memory.h"
#include "core/text.h"

#include <glob.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *find_home(void) {
    char *executable = realpath("/proc/self/exe", NULL);
    char *folder = executable != NULL ? dirname(executable) : NULL;
    char *home = text_format("%s/lib/assay", folder != NULL ? folder : ".");
    if (folder != NULL && access(home, F_OK) != 0) {
        free(home);
        home = text_format("%s/lib/assay", dirname(folder));
    }
    free(executable);
    return home;
}

char *home_path(const char *format, ...) {
    char *home = find_home();
    text path = {0};
    text_add(&path, "%s/", home);
    free(home);
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&path, format, arguments);
    va_end(arguments);
    return text_take(&path);
}

char **home_glob(const char *format, ...) {
    char *home = home_path("%s", "");
    text pattern = {0};
    for (const char *at = home; *at != '\0'; at++) {
        text_add(&pattern, "%s%c", strchr("*?[\\", *at) != NULL ? "\\" : "", *at);
    }
    free(home);
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&pattern, format, arguments);
    va_end(arguments);

    glob_t found = {0};
    size_t count = glob(pattern.data, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    char **paths = memory_array(count + 1, sizeof *paths);
    for (size_t i = 0; i < count; i++) {
        paths[i] = text_copy(found.gl_pathv[i]);
    }
    globfree(&found);
    free(pattern.data);
    return paths;
}

void home_glob_free(char **paths) {
    for (size_t i = 0; paths[i] != NULL; i++) {
        free(paths[i]);
    }
    free(paths);
}

char *home_names(const char *pattern) {
    char **paths = home_glob("%s", pattern);
    text names = {0};
    for (size_t i = 0; paths[i] != NULL; i++) {
        char *name = strrchr(paths[i], '/') + 1;
        name[strcspn(name, ".")] = '\0';
        if (!text_has_word(names.data, name)) {
            text_add(&names, "%s%s", names.length > 0 ? " " : "", name);
        }
    }
    home_glob_free(paths);
    return text_take(&names);
}
