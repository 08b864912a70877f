#include "runner/supervisor/replay_command.h"

#include "core/number.h"
#include "runner/tables/catalog.h"
#include "suites/promises.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Links are left as they are, since a virtual environment's Python is one. */
static void add_absolute(text *built, const char *path) {
    char *folder = path[0] != '/' ? getcwd(NULL, 0) : NULL;
    if (folder != NULL) {
        text_add(built, "%s/", text_equal(folder, "/") ? "" : folder);
    }
    text_add(built, "%s", folder != NULL && text_starts_with(path, "./") ? path + 2 : path);
    free(folder);
}

static void add_word(text *command, const char *before, const char *word, bool is_path) {
    text spelled = {0};
    if (is_path) {
        add_absolute(&spelled, word);
    }
    text_add(command, "%s", before);
    text_add_shell_word(command, is_path ? spelled.data : word);
    free(spelled.data);
}

static void add_target(text *command, const target_spec *spec) {
    text word = {0};
    text_add(&word, "%s", spec->bundled ? spec->written : "");
    if (!spec->bundled) {
        text_add(&word, spec->label != NULL ? "%s=" : "", spec->label);
        add_absolute(&word, spec->path);
    }
    char *options = text_copy(spec->bundled || spec->options[0] == '\0' ? NULL : spec->options);
    const char *mark = ":";
    for (char *rest = options; rest != NULL; mark = ",") {
        char *option = strsep(&rest, ",");
        char *value = strchr(option, '=');
        bool names_file =
            value != NULL && strpbrk(value, "/.") != NULL && access(value + 1, F_OK) == 0;
        text_add(&word, "%s%.*s", mark, names_file ? (int)(value + 1 - option) : -1, option);
        if (names_file) {
            add_absolute(&word, value + 1);
        }
    }
    add_word(command, " --target ", word.data, false);
    free(options);
    free(word.data);
}

static void add_suite(text *command, const char *suite) {
    add_word(command, " ", suite, !catalog_is_bundled(suite));
}

static void add_whole_run(text *command, const scheduler *self) {
    const run_settings *settings = self->settings;
    for (size_t i = 0; i < settings->suites.count; i++) {
        add_suite(command, settings->suites.words[i]);
    }
    for (size_t i = 0; i < settings->targets.count; i++) {
        add_target(command, &self->chosen->targets[i].spec);
    }
    for (size_t i = 0; i < settings->filters.count; i++) {
        add_word(command, " --filter ", settings->filters.words[i], false);
    }
    for (size_t i = 0; i < settings->promises.count; i++) {
        add_word(command, " --promise ", settings->promises.words[i], false);
    }
    if (self->work->shard_count > 1) {
        add_word(command, " --shard ", settings->shard, false);
    }
}

static size_t case_at(const case_job *job, case_sequence earlier, size_t place) {
    return place < earlier.count ? earlier.indices[place] : job->case_index;
}

/* A case that several tables have takes its tier and its `expect` from all of them. */
static void add_suite_if_used(text *command, const case_list *list, const char *suite,
                              const case_job *job, case_sequence earlier) {
    char *valid = text_valid_utf8(suite);
    bool used = false;
    for (size_t i = 0; !used && i <= earlier.count; i++) {
        const listed_case *listed = &list->cases[case_at(job, earlier, i)];
        used = text_equal(listed->suite, suite) ||
               json_object_get(json_object_get(list->sharers, listed->name), valid) != NULL;
    }
    if (used) {
        add_suite(command, suite);
    }
    free(valid);
}

static void add_cases(text *command, const scheduler *self, const case_job *job,
                      case_sequence earlier) {
    const case_list *list = &self->work->list;
    word_list suites = self->settings->suites;
    for (size_t i = 0; suites.count > 0 ? i < suites.count : families[i] != NULL; i++) {
        add_suite_if_used(command, list, suites.count > 0 ? suites.words[i] : families[i]->name,
                          job, earlier);
    }
    const run_target *target = &self->chosen->targets[job->on->target];
    add_target(command, &target->spec);
    text known = {0};
    for (size_t i = 0; i <= earlier.count; i++) {
        size_t index = case_at(job, earlier, i);
        char *id = plan_id(self->work, index, target);
        char *own = promises_of_family(list->cases[index].subject.family, self->chosen->promises);
        add_word(command, " --filter ", id, false);
        text_add(&known, "%s", own);
        free(own);
        free(id);
    }
    /* One that none of these cases' families knows would be refused. */
    char *promises = text_copy(self->chosen->promises);
    char *rest = NULL;
    for (char *pair = strtok_r(promises, " ", &rest); pair != NULL;
         pair = strtok_r(NULL, " ", &rest)) {
        if (text_has_word(known.data, pair)) {
            add_word(command, " --promise ", pair, false);
        }
    }
    free(promises);
    free(known.data);
}

char *replay_command(const scheduler *self, const case_job *job, case_sequence earlier) {
    const run_settings *settings = self->settings;
    text command = {0};
    add_word(&command,
             self->chosen->options.driver_compiles ? "CUDA_FORCE_PTX_JIT=1 CUDA_CACHE_DISABLE=1 "
                                                   : "",
             program_invocation_name, strchr(program_invocation_name, '/') != NULL);
    text_add(&command, settings->timed ? " bench" : " run");
    if (earlier.count > REPLAY_MOST_NAMED) {
        add_whole_run(&command, self);
    } else {
        add_cases(&command, self, job, earlier);
    }
    text_add(&command, " --tier %s --seed %" PRIu64, settings->tier, settings->seed);
    if (settings->python != NULL) {
        add_word(&command, " --python ", settings->python, strchr(settings->python, '/') != NULL);
    }
    text_add(&command, job->on->device > 0 ? " --device %d" : "", job->on->device);
    text_add(&command, settings->timeout > 0 ? " --timeout %g" : "", settings->timeout);
    char limit[NUMBER_TEXT_SIZE];
    if (settings->ulp > 0 && family_has_key(job->subject->family, "ulp")) {
        text_add(&command, " --ulp %s", number_format_real(settings->ulp, limit));
    }
    text_add(&command, settings->sanitize != NULL ? " --sanitize %s" : "", settings->sanitize);
    text_add(&command, "%s", settings->no_guards ? " --no-guards" : "");
    if (settings->timed) {
        text_add(&command, " --repeats %" PRIu64 " --cache %s", settings->repeats, settings->cache);
        text_add(&command, settings->warm_up > 0 ? " --warm-up %g" : "", settings->warm_up);
    }
    return text_take(&command);
}
