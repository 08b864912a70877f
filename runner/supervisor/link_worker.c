/* Starts, opens and stops a link's worker. */
#include "runner/supervisor/link_state.h"

#include "core/fields.h"
#include "core/memory.h"
#include "core/text.h"
#include "runner/device/failures.h"
#include "runner/home.h"
#include "runner/supervisor/seats.h"
#include "suites/case.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Having the driver compile every kernel is no part of a case's time. */
static const double compile_seconds = 900;

worker_link *link_create(const target_spec *target, const link_options *options) {
    worker_link *link = memory_array(1, sizeof *link);
    link->target = target;
    link->options = *options;
    link->snapshot = -1;
    link->child.attached = options->attached;
    link->audit.passed = json_object();
    return link;
}

worker_link *link_create_like(const worker_link *other) {
    worker_link *link = link_create(other->target, &other->options);
    link->snapshot = other->snapshot >= 0 ? fcntl(other->snapshot, F_DUPFD_CLOEXEC, 0) : -1;
    /* A failure that is tried again must be captured again, whatever has passed before it. */
    json_decref(link->audit.passed);
    link->audit.passed = NULL;
    return link;
}

uint64_t link_starts(const worker_link *link) {
    return link->starts;
}

void link_stop(worker_link *link) {
    process_stop(&link->child, link_closing_seconds);
    if (link->audit.link != NULL) {
        link_stop(link->audit.link);
    }
}

void link_use_debugger(worker_link *link, const char *command) {
    link_stop(link);
    link->debugger = command;
}

void link_begin_stopping(worker_link *link) {
    process_hang_up(&link->child);
    if (link->audit.link != NULL) {
        link_begin_stopping(link->audit.link);
    }
}

void link_drop_snapshot(worker_link *link) {
    if (link->snapshot >= 0) {
        close(link->snapshot);
    }
    link->snapshot = -1;
}

void link_note_warnings(worker_link *link, case_result *result) {
    if (link->warnings.unshown.length > 0) {
        char *lines = text_take(&link->warnings.unshown);
        result_note(result, NOTE_WARNINGS, lines);
        free(lines);
    }
}

void link_destroy(worker_link *link) {
    if (link != NULL) {
        link_stop(link);
        link_destroy(link->audit.link);
        json_decref(link->audit.passed);
        seat_leave(&link->child);
        link_drop_snapshot(link);
        sanitizer_destroy(link->watcher);
        free(link->warnings.unshown.data);
        json_decref(link->description);
        json_decref(link->entry);
        json_decref(link->loaded);
        free(link->broken);
        free(link);
    }
}

/* The command that pip installs names its own interpreter in the environment. */
static const char *interpreter(const worker_link *link) {
    const char *named =
        link->options.python != NULL ? link->options.python : getenv("ASSAY_PYTHON");
    return named != NULL && named[0] != '\0' ? named : "python3";
}

/* As JSON, for the caller to free. The bridge holds an adapter's offers against it. */
static char *operations_by_family(void) {
    json_t *operations = json_object();
    for (size_t i = 0; families[i] != NULL; i++) {
        field_set_text(operations, families[i]->name, families[i]->operations);
    }
    char *written = json_dumps(operations, JSON_COMPACT);
    json_decref(operations);
    return written;
}

static bool start(worker_link *link, problem *why) {
    bool adapter = link->target != NULL && link->target->adapter;
    const char *tool = link->options.sanitizer;
    if (tool != NULL && link->watcher == NULL) {
        link->watcher = sanitizer_create(tool, why);
        if (link->watcher == NULL) {
            return false;
        }
    }
    bool watched = tool != NULL || link->options.attached;
    char *script =
        text_format("exec %s --args \"$@\"", link->debugger != NULL ? link->debugger : "");
    const char *words[SANITIZER_WORDS_MAX + 6] = {"/bin/sh", "-c", script, "sh"};
    size_t first = tool != NULL             ? sanitizer_command(link->watcher, words)
                   : link->debugger != NULL ? 4
                                            : 0;
    char *program = home_path(adapter ? "python/assay_bridge" : "assay-worker");
    char *operations = operations_by_family();
    const char *const direct[] = {program, NULL};
    const char *const bridged[] = {
        interpreter(link), "-B", program, adapter ? link->target->path : NULL, operations, NULL};
    memcpy(words + first, adapter ? bridged : direct, adapter ? sizeof bridged : sizeof direct);
    const char *const settings[] = {
        watched ? "!ASSAY_NO_SNAPSHOTS=1" : "!ASSAY_NO_SNAPSHOTS=",
        /* Threads that spin for long starve each other, and the target, on a busy machine. */
        "GOMP_SPINCOUNT=10000",
        link->options.driver_compiles ? "!CUDA_FORCE_PTX_JIT=1" : NULL,
        "!CUDA_CACHE_DISABLE=1",
        "!CUDA_MODULE_LOADING=EAGER",
        NULL,
    };
    seat_leave(&link->child);
    bool started = link->snapshot >= 0 && process_start_copy(&link->child, link->snapshot);
    if (!started) {
        link_drop_snapshot(link);
        started = process_start(&link->child, words, settings,
                                adapter && !watched ? &link->snapshot : NULL, why);
    }
    link->progress = STARTED;
    link->starts++;
    if (!started && tool != NULL) {
        problem_prefix(why, "--sanitize needs the CUDA toolkit's bin folder on PATH: ");
    } else if (!started && adapter) {
        problem cause = *why;
        problem_environment(why, "target %s: %s; name a Python 3.9 or newer with --python",
                            link->target->written, cause.text);
    }
    free(script);
    free(operations);
    free(program);
    return started;
}

char *link_describe_end(const worker_link *link, exchange_end end, double seconds,
                        const char **kind) {
    const process *child = &link->child;
    *kind = end == EXCHANGE_TIMED_OUT ? "timeout" : "crash";
    if (end == EXCHANGE_TIMED_OUT) {
        return text_format("no answer in %.3g s", seconds);
    }
    if (end == EXCHANGE_GARBLED) {
        return text_copy("the process wrote to assay's own channel");
    }
    if (link->watcher != NULL || link->debugger != NULL) {
        /* The status is not the worker's own. */
        return text_format("the process ended under %s",
                           link->watcher != NULL ? "compute-sanitizer" : link->debugger);
    }
    if (WIFSIGNALED(child->wait_status)) {
        int number = WTERMSIG(child->wait_status);
        return text_format("the process was killed by signal %d (%s)", number, strsignal(number));
    }
    *kind = "exit";
    return text_format("the process called exit(%d)", WEXITSTATUS(child->wait_status));
}

/* Any program but a Python that can run the bridge ends without a reply. Takes over `how`. */
static char *suspect_interpreter(const worker_link *link, char *how) {
    char *advice = text_format("%s. If %s is not Python 3.9 or newer, name one with --python", how,
                               interpreter(link));
    free(how);
    return advice;
}

static json_t *device_request(const char *name) {
    char *module = home_path("device-cuda.so");
    json_t *request = json_pack("{s:s}", "request", name);
    field_set_bytes(request, "cuda_module", module);
    free(module);
    return request;
}

json_t *link_set_up(worker_link *link, json_t *request, const char *doing, problem *why) {
    double seconds = link->options.driver_compiles ? compile_seconds : link_start_seconds;
    json_t *reply = NULL;
    exchange_end end = process_exchange(&link->child, request, seconds, &reply);
    warnings_find(&link->warnings, link->child.output);
    if (end != EXCHANGE_REPLIED) {
        const char *kind = NULL;
        char *how = link_describe_end(link, end, seconds, &kind);
        if (link->target != NULL && link->target->adapter && link->description == NULL &&
            text_equal(kind, "exit")) {
            how = suspect_interpreter(link, how);
        }
        case_result said = {0};
        if (link->watcher != NULL) {
            sanitizer_report(link->watcher, &said);
        }
        size_t length = link->child.output_length;
        problem_environment(why, "while %s, %s%s%s%s%s", doing, how,
                            said.reason != NULL ? "; " : "", said.reason != NULL ? said.reason : "",
                            length > 0 ? ". It printed:\n" : "",
                            link->child.output + (length > 1500 ? length - 1500 : 0));
        result_free(&said);
        free(how);
    } else if (field_text(reply, "problem") != NULL) {
        problem_set(why, "%s", field_text(reply, "problem"));
        why->environmental = field_flag(reply, "environmental");
        json_decref(reply);
        reply = NULL;
        link_stop(link);
    }
    if (reply == NULL && link->target != NULL) {
        problem_prefix(why, "target %s: ", link->target->written);
    }
    json_decref(request);
    return reply;
}

bool link_count_gpus(int *count, problem *why) {
    worker_link *link = link_create(NULL, &(link_options){0});
    json_t *reply = start(link, why)
                        ? link_set_up(link, device_request("probe"), "looking for GPUs", why)
                        : NULL;
    bool answered = reply != NULL;
    *count = (int)field_integer(reply, "gpus");
    if (answered && *count == 0) {
        problem_environment(why, "%s", field_text_or(reply, "reason", "no GPU"));
    }
    json_decref(reply);
    link_destroy(link);
    return answered;
}

void link_begin_loading(worker_link *link) {
    problem met_again_by_link_describe;
    if (link->child.id == 0) {
        start(link, &met_again_by_link_describe);
    }
}

const json_t *link_describe(worker_link *link, problem *why) {
    if (link->child.id == 0 && !start(link, why)) {
        return NULL;
    }
    if (link->progress != STARTED) {
        return link->description;
    }
    link->progress = LOADED;
    json_t *request = json_pack("{s:s}", "request", "load");
    field_set_bytes(request, "path", link->target->path);
    json_t *reply = link_set_up(link, request, "loading", why);
    if (reply == NULL) {
        return NULL;
    }
    /* Callers hold on to the first description. */
    if (link->description == NULL) {
        link->description = json_incref(reply);
    }
    json_decref(reply);
    return link->description;
}

static json_t *make_entry(const worker_link *link, json_t *opened) {
    json_t *entry = json_object();
    field_set_text(entry, "name", field_text(link->description, "name"));
    field_set_text(entry, "spec", link->target->written);
    field_set_text(entry, "memory", field_text(link->description, "memory"));
    json_object_update(entry, opened);
    return entry;
}

static bool is_on_gpu(const worker_link *link) {
    return text_equal(field_text(link->description, "memory"), "cuda");
}

static bool begin_opening(worker_link *link, problem *why) {
    if (link_describe(link, why) == NULL) {
        return false;
    }
    if (link->progress == LOADED) {
        if (is_on_gpu(link)) {
            seat_take(&link->child, link->options.device);
        }
        json_t *request = device_request("open");
        field_set_integer(request, "device", link->options.device);
        json_object_set_new(request, "no_guards", json_boolean(link->options.no_guards));
        field_set_bytes(request, "options", link->target->options);
        field_set_text(request, "promises", link->options.promises);
        json_object_set_new(request, "sanitized", json_boolean(link->watcher != NULL));
        json_object_set_new(request, "remembers", json_boolean(link->options.remembers));
        json_object_set_new(request, "ulp_limit", json_real(link->options.ulp_limit));
        process_send_ahead(&link->child, request);
        json_decref(request);
        link->progress = OPENING;
    }
    return true;
}

bool link_takes_turns(const worker_link *link) {
    return is_on_gpu(link) && seats_take_turns(link->options.device);
}

void link_begin_opening(worker_link *link) {
    problem met_again_by_link_open;
    if (!link_takes_turns(link)) {
        begin_opening(link, &met_again_by_link_open);
    }
}

const json_t *link_open(worker_link *link, problem *why) {
    if (!begin_opening(link, why)) {
        return NULL;
    }
    if (link->progress == OPENED) {
        return link->entry;
    }
    json_t *reply = link_set_up(link, NULL, "opening", why);
    if (reply == NULL) {
        bool again =
            failure_cause_of(why->text) == CAUSE_TAKEN && seats_begin_turns(link->options.device);
        return again ? link_open(link, why) : NULL;
    }
    link->progress = OPENED;
    link->entry = link->entry != NULL ? link->entry : make_entry(link, reply);
    json_decref(reply);
    return link->entry;
}
