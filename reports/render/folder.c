#include "reports/render/folder.h"

#include "core/memory.h"
#include "core/text.h"
#include "reports/render/benchmark_json.h"
#include "reports/render/html.h"
#include "reports/render/junit.h"
#include "reports/render/tap.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool html_without_history(const char *record_path, FILE *out, problem *why) {
    return html_write(record_path, NULL, out, why);
}

static const struct {
    const char *name;
    bool (*write)(const char *record_path, FILE *out, problem *why);
    bool needs_timings;
} reports[] = {
    {"results.tap", tap_write, false},
    {"junit.xml", junit_write, false},
    {"benchmark.json", benchmark_json_write, true},
    {"report.html", html_without_history, false},
};

bool folder_make(const char *path, problem *why) {
    char *partial = text_format("%s/", path);
    bool made = path[0] != '\0' || problem_set(why, "--out needs a folder's name");
    for (char *slash = strchr(partial + 1, '/'); made && slash != NULL;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        made = mkdir(partial, 0777) == 0 || errno == EEXIST ||
               problem_environment(why, "cannot make the folder %s: %s", partial, strerror(errno));
        *slash = '/';
    }
    free(partial);
    return made;
}

FILE *output_open(const char *path, const char *mode, problem *why) {
    FILE *file = fopen(path, mode);
    if (file == NULL) {
        problem_environment(why, "cannot write %s: %s", path, strerror(errno));
    }
    return file;
}

bool output_close(FILE *file, const char *path, problem *why) {
    bool failed = ferror(file) != 0;
    failed = fclose(file) != 0 || failed;
    return !failed || problem_environment(why, "cannot write %s: %s", path, strerror(errno));
}

bool folder_write_reports(const char *path, bool timed, problem *why) {
    bool written = true;
    for (size_t i = 0; written && i < COUNT_OF(reports); i++) {
        if (reports[i].needs_timings && !timed) {
            continue;
        }
        char *name = text_format("%s/%s", path, reports[i].name);
        FILE *out = output_open(name, "we", why);
        written = out != NULL && reports[i].write(path, out, why);
        written = out != NULL && output_close(out, name, why) && written;
        free(name);
    }
    return written;
}

void folder_remove_reports(const char *path) {
    for (size_t i = 0; i < COUNT_OF(reports); i++) {
        char *name = text_format("%s/%s", path, reports[i].name);
        struct stat about;
        if (lstat(name, &about) == 0 && S_ISREG(about.st_mode)) {
            unlink(name);
        }
        free(name);
    }
}
