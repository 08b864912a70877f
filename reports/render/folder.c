#include "reports/render/folder.h"

#include "core/files.h"
#include "core/memory.h"
#include "core/text.h"
#include "reports/render/benchmark_json.h"
#include "reports/render/html.h"
#include "reports/render/junit.h"
#include "reports/render/tap.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    const char *name;
    void (*write)(record_reader *reader, FILE *out);
    bool only_timings;
} reports[] = {
    {"results.tap", tap_write, false},
    {"junit.xml", junit_write, false},
    {"benchmark.json", benchmark_json_write, true},
    {"report.html", html_write, false},
};

bool folder_write_reports(const char *path, bool timed, const gate_verdict *later, problem *why) {
    bool written = true;
    for (size_t i = 0; written && i < COUNT_OF(reports); i++) {
        if (reports[i].only_timings && !timed) {
            continue;
        }
        char *name = text_format("%s/%s", path, reports[i].name);
        whole_file file = {0};
        record_reader reader;
        written = (reports[i].only_timings ? record_open(&reader, path, why)
                                           : record_open_judged(&reader, path, later, why)) &&
                  whole_file_begin(&file, name, why);
        if (written) {
            reports[i].write(&reader, file.out);
        }
        written = whole_file_end(&file, record_close(&reader) && written, why);
        free(name);
    }
    return written;
}

void folder_remove_reports(const char *path) {
    for (size_t i = 0; i <= COUNT_OF(reports); i++) {
        char *name =
            text_format("%s/%s", path, i < COUNT_OF(reports) ? reports[i].name : VERDICT_FILE);
        struct stat about;
        if (lstat(name, &about) == 0 && S_ISREG(about.st_mode)) {
            unlink(name);
        }
        free(name);
    }
}
