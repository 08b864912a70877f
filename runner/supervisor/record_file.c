#include "runner/supervisor/record_file.h"

#include "core/files.h"
#include "core/memory.h"
#include "reports/record/record.h"
#include "reports/render/folder.h"

#include <errno.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

bool record_file_exists(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && S_ISREG(about.st_mode) && about.st_size > 0;
}

/* A run that was killed while it wrote its header has nothing to keep. */
static bool has_whole_line(const char *path) {
    FILE *file = fopen(path, "re");
    int character = file != NULL ? 0 : EOF;
    while (character != EOF && character != '\n') {
        character = fgetc(file);
    }
    if (file != NULL) {
        fclose(file);
    }
    return character == '\n';
}

static bool check_same_run(const record_reader *stored, const json_t *header, problem *why) {
    static const struct {
        const char *member;
        const char *meaning;
    } same[] = {
        {"command", "command"},
        {"seed", "seed"},
        {"plan", "plan of tables, tier, filters and targets"},
        {"shard", "shard"},
        {"build", "build"},
        {"targets", "device, driver or library"},
        {"known_digest", "set of known findings"},
        {"promises", "--promise"},
    };
    for (size_t i = 0; i < COUNT_OF(same); i++) {
        if (!json_equal(json_object_get(stored->header, same[i].member),
                        json_object_get(header, same[i].member))) {
            return problem_set(why,
                               "%s:1: cannot resume a run with another %s; repeat its command, "
                               "or start again with --overwrite",
                               stored->path, same[i].meaning);
        }
    }
    return true;
}

/* `kept` gets the length of the record up to its last whole result. */
static bool read_earlier(const char *path, json_t *header, json_t *earlier, long *kept,
                         problem *why) {
    record_reader stored;
    stored.sound = record_open(&stored, path, why) && check_same_run(&stored, header, why);
    while (record_next(&stored) != NULL) {
        json_array_append(earlier, stored.result.source);
    }
    if (stored.sound) {
        json_object_update(header, stored.header);
        *kept = stored.whole_bytes;
    }
    return record_close(&stored);
}

/* A kill can leave a result whole but for its newline. */
static bool cut_to(FILE *file, const char *path, long length, problem *why) {
    char last = '\n';
    bool cut = !record_file_exists(path) ||
               (ftruncate(fileno(file), length) == 0 &&
                (length == 0 || pread(fileno(file), &last, 1, length - 1) == 1));
    return (cut && (last == '\n' || fputc('\n', file) != EOF)) ||
           problem_environment(why, "cannot write %s: %s", path, strerror(errno));
}

FILE *record_file_open(const char *path, const run_settings *settings, json_t *header,
                       json_t *earlier, problem *why) {
    FILE *file = folder_make(settings->out, why) ? output_open(path, "a+e", why) : NULL;
    if (file == NULL) {
        return NULL;
    }
    long kept = 0;
    bool ready = flock(fileno(file), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
                 problem_environment(why, "another assay is writing %s", path);
    if (ready && record_file_exists(path) && settings->resume) {
        ready = !has_whole_line(path) || read_earlier(path, header, earlier, &kept, why);
    } else if (ready && record_file_exists(path) && !settings->overwrite) {
        ready = problem_environment(why, "another assay has just written %s", path);
    }
    if (ready) {
        folder_remove_reports(settings->out);
        ready =
            cut_to(file, path, kept, why) && (kept > 0 || record_append(file, path, header, why));
    }
    if (!ready) {
        fclose(file);
        return NULL;
    }
    return file;
}
