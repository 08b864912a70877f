/* The sanitizer writes to a log of its own, so nothing that a target prints is taken for a report.
 * Each line there starts with the prefix, and the lines that go on with a report are indented. */
#include "runner/supervisor/sanitizer.h"

#include "core/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define PREFIX "========= "

enum { UNREPORTED_MAX = 1 << 20, LINES_SHOWN = 5 };

struct sanitizer {
    const char *tool;
    int log;
    char *log_path;
    off_t read_to;
    text unreported;
};

typedef enum report_kind { REPORT_NONE, REPORT_TROUBLE, REPORT_FAULT, REPORT_KINDS } report_kind;

sanitizer *sanitizer_create(const char *tool, problem *why) {
    int log = memfd_create("compute-sanitizer", MFD_CLOEXEC);
    if (log < 0) {
        problem_environment(why, "cannot make a log for compute-sanitizer: %s", strerror(errno));
        return NULL;
    }
    sanitizer *self = memory_array(1, sizeof *self);
    *self = (sanitizer){tool, log, .log_path = text_format("/proc/%d/fd/%d", getpid(), log)};
    text_add(&self->unreported, "%s", "");
    return self;
}

void sanitizer_destroy(sanitizer *self) {
    if (self != NULL) {
        close(self->log);
        free(self->log_path);
        free(self->unreported.data);
        free(self);
    }
}

static void read_log(sanitizer *self) {
    char piece[1 << 14];
    for (ssize_t count = 0; self->unreported.length < UNREPORTED_MAX &&
                            (count = pread(self->log, piece, sizeof piece, self->read_to)) > 0;) {
        text_add(&self->unreported, "%.*s", (int)count, piece);
        self->read_to += count;
    }
}

size_t sanitizer_command(sanitizer *self, const char **words) {
    /* A report that came as the last worker ended goes to the next result. */
    read_log(self);
    self->read_to = ftruncate(self->log, 0) == 0 ? 0 : self->read_to;
    /* Libraries make calls that fail on purpose, and assay itself checks the errors that count. */
    const char *const command[] = {"compute-sanitizer",
                                   "--tool",
                                   self->tool,
                                   "--log-file",
                                   self->log_path,
                                   "--target-processes",
                                   "all",
                                   "--report-api-errors",
                                   "no",
                                   "--require-cuda-init",
                                   "no",
                                   "--launch-timeout",
                                   "0"};
    _Static_assert(COUNT_OF(command) <= SANITIZER_WORDS_MAX, "the command fits");
    memcpy(words, command, sizeof command);
    return COUNT_OF(command);
}

/* Whatever is neither routine nor the sanitizer's own trouble is a fault, so that a new kind of
 * report is not missed. */
static report_kind kind_of(const char *heading) {
    static const char *const routine[] = {
        "COMPUTE-SANITIZER*",        "*SUMMARY:*",
        "*Target application*",      "*didn't terminate*",
        "*couldn't find exit code*", "*Maximum number of hazards*"};
    for (size_t i = 0; i < COUNT_OF(routine); i++) {
        if (text_matches(routine[i], heading)) {
            return REPORT_NONE;
        }
    }
    bool has_severity = false;
    static const char *const severities[] = {"error", "warning", "fatal", "internal"};
    for (size_t i = 0; i < COUNT_OF(severities); i++) {
        has_severity =
            has_severity || strncasecmp(heading, severities[i], strlen(severities[i])) == 0;
    }
    bool is_hazard =
        strstr(heading, "Race reported") != NULL || strstr(heading, "hazard detected") != NULL ||
        strstr(heading, "Deadlock detected") != NULL || strstr(heading, "invalid __") != NULL;
    return has_severity && !is_hazard ? REPORT_TROUBLE : REPORT_FAULT;
}

/* Gives the gravest kind among the whole lines, and in `first` the first report of each kind. */
static report_kind summarise(const char *log, text first[REPORT_KINDS]) {
    report_kind gravest = REPORT_NONE;
    text *taking = NULL;
    int lines = 0;
    for (const char *end = NULL; (end = strchr(log, '\n')) != NULL; log = end + 1) {
        if (!text_starts_with(log, PREFIX)) {
            continue;
        }
        char *line = text_format("%.*s", (int)(end - log - strlen(PREFIX)), log + strlen(PREFIX));
        size_t indent = strspn(line, " ");
        if (line[indent] != '\0' && indent < 2) {
            report_kind kind = kind_of(line + indent);
            gravest = kind > gravest ? kind : gravest;
            taking = first[kind].length == 0 ? &first[kind] : NULL;
            lines = 0;
        } else if (line[indent] == '\0' || lines == LINES_SHOWN ||
                   strstr(line, "host backtrace") != NULL) {
            taking = NULL;
        }
        if (taking != NULL) {
            text_add(taking, "%s%s", lines++ > 0 ? "; " : "", line + indent);
        }
        free(line);
    }
    return gravest;
}

static void free_reports(text first[REPORT_KINDS]) {
    for (int kind = 0; kind < REPORT_KINDS; kind++) {
        free(first[kind].data);
    }
}

bool sanitizer_has_news(sanitizer *self) {
    text first[REPORT_KINDS] = {0};
    read_log(self);
    report_kind gravest = summarise(self->unreported.data, first);
    free_reports(first);
    return gravest != REPORT_NONE;
}

void sanitizer_report(sanitizer *self, case_result *result) {
    text first[REPORT_KINDS] = {0};
    read_log(self);
    report_kind gravest = summarise(self->unreported.data, first);
    if (gravest == REPORT_FAULT) {
        /* It names the cause, so it goes before the wrong value or the device's fault. */
        result_fail(result, &(finding){.kind = self->tool, .message = first[gravest].data});
        finding cause = result->findings[result->finding_count - 1];
        memmove(result->findings + 1, result->findings, (result->finding_count - 1) * sizeof cause);
        result->findings[0] = cause;
        result->digest = NULL;
    } else if (gravest == REPORT_TROUBLE) {
        char *reason = text_format("compute-sanitizer: %s", first[gravest].data);
        result_mark(result, RESULT_ERROR, reason);
        free(reason);
    }
    free_reports(first);
    self->unreported.length = 0;
    self->unreported.data[0] = '\0';
    self->read_to = lseek(self->log, 0, SEEK_END);
}
