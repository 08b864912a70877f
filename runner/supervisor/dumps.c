#include "runner/supervisor/dumps.h"

#include "core/digest.h"
#include "core/fields.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NAME_LENGTH_MAX = 200 };

/* NULL without --dump. */
static char *folder_of(const scheduler *self, const case_job *job) {
    const char *parent = self->settings->dump;
    if (parent == NULL) {
        return NULL;
    }
    const char *id = job->result.id;
    char digest[DIGEST_TEXT_SIZE];
    text folder = {0};
    text_add(&folder, text_ends_with(parent, "/") ? "%s" : "%s/", parent);
    for (size_t i = 0; id[i] != '\0' && i < NAME_LENGTH_MAX; i++) {
        text_add_bytes(&folder, id[i] == '/' ? "." : id + i, 1);
    }
    if (strlen(id) > NAME_LENGTH_MAX) {
        text_add(&folder, ".%s", digest_format(digest_text(0, id), digest));
    }
    text_add(&folder, job->on->thread > 0 ? ".device=%d" : "", job->on->device);
    return text_take(&folder);
}

static case_result run_saving(const scheduler *self, const case_job *job, worker_link *link,
                              const char *folder, dump_moment moment) {
    link_set_dump(link, folder, moment);
    case_result result = job_run_case(self, link, job->case_index);
    link_set_dump(link, NULL, DUMP_NEVER);
    return result;
}

case_result dumps_run_case(const scheduler *self, const case_job *job) {
    char *folder = folder_of(self, job);
    case_result result = run_saving(self, job, job->on->link, folder,
                                    folder != NULL ? DUMP_AFTER_FAILURE : DUMP_NEVER);
    free(folder);
    return result;
}

void dumps_make_up(const scheduler *self, case_job *job, worker_link *spare) {
    case_result *failure = &job->result;
    if (self->settings->dump == NULL || field_text(failure->notes, NOTE_DUMP) != NULL) {
        return;
    }
    char *folder = folder_of(self, job);
    char *call = text_format("%s/" DUMP_CALL_FILE, folder);
    unlink(call);
    /* The call that ends the case is the one at fault. A hang is not waited for twice, and the
     * sanitizer ends no case, so those get the first call. */
    const char *kind = result_first_finding(failure).kind;
    case_result again = {0};
    if (failure->status == RESULT_CRASH || text_equal(kind, "input-modified")) {
        again = run_saving(self, job, spare, folder, DUMP_BEFORE_EACH_CALL);
    }
    if (!result_failed(&again)) {
        result_free(&again);
        again = run_saving(self, job, spare, folder, DUMP_INSTEAD_OF_CALL);
    }
    result_note(failure, NOTE_DUMP,
                access(call, F_OK) == 0
                    ? folder
                    : field_text_or(again.notes, NOTE_DUMP,
                                    "not saved: it failed before it had any inputs"));
    result_free(&again);
    free(call);
    free(folder);
}
