#include "runner/worker/worker.h"

#include "core/clock.h"
#include "core/fields.h"
#include "core/memory.h"
#include "core/text.h"
#include "runner/device/discovery.h"
#include "runner/device/failures.h"
#include "runner/worker/capture.h"
#include "runner/worker/device_questions.h"
#include "runner/worker/dump.h"
#include "runner/worker/eager.h"
#include "runner/worker/fault_list.h"
#include "runner/worker/fence.h"
#include "runner/worker/libraries.h"
#include "runner/worker/recollection.h"
#include "runner/worker/timing.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdlib.h>
#include <unistd.h>

/* Under `run`, a case that took longer than this gets no second look. */
static const double second_look_seconds = 0.5;

typedef struct worker {
    const assay_target *given;
    plugin target;
    device *host;
    device *place;
    worker_trial *live;
    stopwatch timer;
    device_inquiry inquiry;
    recollection past;
    char *user_promises;
    char *options;
} worker;

/* Gives a new reply, or NULL and a problem. */
typedef json_t *request_handler(worker *self, const json_t *request, problem *why);

static json_t *probe(worker *self, const json_t *request, problem *why) {
    (void)self;
    int count = 0;
    char *module = field_bytes(request, "cuda_module");
    bool counted = discovery_count_gpus(module, &count, why);
    free(module);
    if (!counted) {
        return NULL;
    }
    json_t *reply = json_pack("{s:i}", "gpus", count);
    field_set_text(reply, "reason", count == 0 ? why->text : NULL);
    return reply;
}

static json_t *load(worker *self, const json_t *request, problem *why) {
    char *path = field_bytes(request, "path");
    if (!plugin_load(&self->target, self->given, path, why)) {
        free(path);
        return NULL;
    }
    const assay_target *table = &self->target.table;
    json_t *reply = json_object();
    field_set_text(reply, "name", table->name);
    field_set_text(reply, "memory", table->memory == ASSAY_CUDA ? "cuda" : "host");
    field_set_text(reply, "families", table->families);
    if (self->given == NULL) {
        json_object_set_new(reply, "faults", fault_list_of(path));
    }
    free(path);
    return reply;
}

/* Or each case would fault its buffers in again. A host target's times depend on the allocator, so
 * that one is left as its users have it. */
static void keep_freed_memory(void) {
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
}

static json_t *open_target(worker *self, const json_t *request, problem *why) {
    char *module = field_bytes(request, "cuda_module");
    self->options = field_bytes(request, "options");
    self->place = self->target.table.memory == ASSAY_HOST
                      ? self->host
                      : discovery_open_gpu(module, (int)field_integer(request, "device"), why);
    free(module);
    if (self->place == NULL || !plugin_open(&self->target, self->place, self->options, why)) {
        return NULL;
    }
    if (self->place != self->host) {
        keep_freed_memory();
    }
    self->user_promises = text_copy(field_text_or(request, "promises", ""));
    self->live = trial_create(&self->target, self->place, self->host,
                              !field_flag(request, "no_guards"), self->user_promises);
    self->live->sanitized = field_flag(request, "sanitized");
    self->live->past = field_flag(request, "remembers") ? &self->past : NULL;
    self->live->ulp_limit = json_number_value(json_object_get(request, "ulp_limit"));
    libraries_start_watching();
    json_t *reply = json_pack("{s:o}", "device", device_to_json(self->place));
    field_set_text(reply, "version", self->target.version);
    if (self->target.table.open == NULL && self->options[0] != '\0') {
        field_set_text(reply, "unread_options", self->options);
    }
    return reply;
}

/* An error of that kind lasts, so the device still has it, whoever met it first. */
static bool blame_machine(worker_trial *live, verdict *judged) {
    device *place = live->place;
    bool broken = live->device_faulted || (result_failed(&judged->result) && !place->wait(place));
    failure_cause cause = broken ? failure_cause_of(place->error) : CAUSE_UNKNOWN;
    if (cause != CAUSE_HARDWARE && cause != CAUSE_WATCHDOG) {
        return false;
    }
    live->untrusted = true;
    verdict_free(judged);
    verdict_error(judged, "%s, which says nothing about the target: %s",
                  cause == CAUSE_HARDWARE ? "the GPU's hardware failed"
                                          : "the display's watchdog ended a kernel",
                  place->error);
    return true;
}

/* Ends a trial and gives its result, with the answer if there is one. */
static json_t *conclude(worker_trial *live, verdict *judged, json_t *answer) {
    if (!blame_machine(live, judged) && live->device_faulted) {
        result_mark(&judged->result, RESULT_CRASH, NULL);
    }
    judged->result.promises = json_copy(live->promises);
    json_t *result = verdict_conclude(judged);
    json_object_set_new(result, "answer", answer);
    if (live->untrusted) {
        /* Cleaning up could crash, and hide the finding behind its consequence. */
        json_object_set_new(result, "restart", json_true());
    } else {
        trial_leave(live);
    }
    libraries_report_new(result);
    return result;
}

static uint64_t seed_of(const json_t *request) {
    return strtoull(field_text_or(request, "seed", "0"), NULL, 10);
}

/* The outputs did not follow a change of the inputs. That may be honest, so the case is checked
 * once more, in a way that a kept result cannot survive: other data at other addresses, the decoy
 * first.
 */
static void look_again(worker_trial *live, const test_case *subject, verdict *judged) {
    verdict second = {0};
    uint64_t seed = ~live->face.seed;
    trial_leave(live);
    live->second_look = true;
    subject->family->check(subject,
                           trial_enter(live, subject->family, &second, seed, live->face.timed));
    live->second_look = false;
    live->face.verdict = judged;
    if (second.result.finding_count == 0) {
        verdict_free(&second);
        return;
    }
    verdict_free(judged);
    *judged = second;
    verdict_note(judged, "inputs",
                 "it was right at first, but gave the same outputs when its inputs had changed, "
                 "and then failed on new ones; it may be returning a result that it kept");
}

static json_t *check(worker *self, const json_t *request, const test_case *subject) {
    verdict judged = {0};
    bool timed = field_flag(request, "timed");
    const json_t *warm_up = json_object_get(request, "warm_up");
    worker_trial *live = self->live;
    self->timer.warm_cache = field_flag(request, "warm_cache");
    self->timer.warm_up = json_is_number(warm_up) ? json_number_value(warm_up) : -1;
    live->timer = timed ? &self->timer : NULL;
    char *dump_folder = field_bytes(request, "dump");
    live->dump_folder = dump_folder;
    live->dump_time = (dump_moment)field_integer(request, "dump_time");
    live->only_fence = (fence_request){field_text(request, "fence"),
                                       (fence_side)field_integer(request, "fence_side")};
    live->fence_names = live->only_fence.tensor != NULL ? json_object() : NULL;
    live->judgements = 0;
    double began = clock_seconds();
    trial *run =
        trial_enter(live, subject->family, &judged, case_seed(subject, seed_of(request)), timed);
    run->brief = field_flag(request, "brief");
    subject->family->check(subject, run);
    if (live->timer != NULL && verdict_status(&judged) == RESULT_PASS) {
        verdict_skip(&judged, "the case has no call that could be timed");
    }
    live->timer = NULL;
    if (live->ignored_decoy && verdict_status(&judged) == RESULT_PASS &&
        (timed || clock_seconds() - began < second_look_seconds)) {
        look_again(live, subject, &judged);
    }
    if (verdict_status(&judged) != RESULT_PASS) {
        result_drop_timing(&judged.result);
    }
    dump_after_failure(live);
    live->dump_time = DUMP_NEVER;
    live->only_fence.tensor = NULL;
    free(dump_folder);
    json_t *like = verdict_status(&judged) == RESULT_PASS ? capture_class(live) : NULL;
    json_t *result = conclude(live, &judged, live->fence_names);
    json_object_set_new(result, "capture", like);
    return result;
}

static json_t *capture(worker *self, const json_t *request, const test_case *subject) {
    verdict judged = {0};
    worker_trial *live = self->live;
    trial *run =
        trial_enter(live, subject->family, &judged, case_seed(subject, seed_of(request)), false);
    run->brief = live->only_captures = true;
    live->captured = false;
    subject->family->check(subject, run);
    live->only_captures = false;
    return conclude(live, &judged, live->captured ? json_true() : NULL);
}

static json_t *ask_support(worker *self, const json_t *request, const test_case *subject) {
    verdict judged = {0};
    worker_trial *live = self->live;
    live->only_asks = true;
    subject->family->check(subject, trial_enter(live, subject->family, &judged,
                                                case_seed(subject, seed_of(request)), false));
    live->only_asks = false;
    if (live->taken) {
        verdict_free(&judged);
        judged = (verdict){.compared = 1};
    }
    return conclude(live, &judged, NULL);
}

static json_t *ask(worker *self, const json_t *request, problem *why) {
    if (text_equal(field_text(request, "family"), "device")) {
        return device_inquiry_answer(&self->inquiry, self->place,
                                     json_object_get(request, "question"), seed_of(request));
    }
    const family *asked = family_find(field_text_or(request, "family", ""), why);
    if (asked == NULL || asked->answer == NULL) {
        problem_set(why, "that family answers no questions");
        return NULL;
    }
    verdict judged = {0};
    self->live->answers = true;
    json_t *answer =
        asked->answer(json_object_get(request, "question"),
                      trial_enter(self->live, asked, &judged, seed_of(request), false));
    self->live->answers = false;
    verdict_compared(&judged, answer != NULL);
    return conclude(self->live, &judged, answer);
}

static json_t *libraries(worker *self, const json_t *request, problem *why) {
    (void)self, (void)request, (void)why;
    return json_pack("{s:I}", "digest", (json_int_t)libraries_digest());
}

static json_t *close_target(worker *self, const json_t *request, problem *why) {
    (void)request, (void)why;
    fence_release(self->live);
    trial_destroy(self->live);
    self->live = NULL;
    plugin_close(&self->target);
    return result_encode(&(case_result){0});
}

typedef json_t *case_handler(worker *self, const json_t *request, const test_case *subject);

static json_t *serve_case(worker *self, const json_t *request, case_handler *handle, problem *why) {
    test_case subject;
    if (!case_from_json(json_object_get(request, "case"), &subject, why)) {
        return NULL;
    }
    json_t *reply = handle(self, request, &subject);
    case_free(&subject);
    return reply;
}

static json_t *serve(worker *self, const json_t *request) {
    static const struct {
        const char *name;
        request_handler *handle;
        case_handler *handle_case;
        bool needs_open_target;
    } handlers[] = {
        {"probe", .handle = probe},
        {"load", .handle = load},
        {"open", .handle = open_target},
        {"ask", .handle = ask, .needs_open_target = true},
        {"libraries", .handle = libraries, .needs_open_target = true},
        {"close", .handle = close_target, .needs_open_target = true},
        {"check", .handle_case = check, .needs_open_target = true},
        {"support", .handle_case = ask_support, .needs_open_target = true},
        {"capture", .handle_case = capture, .needs_open_target = true},
    };
    problem why;
    json_t *reply = NULL;
    if (self->live != NULL) {
        self->live->user_promises = field_text_or(request, "promises", self->user_promises);
    }
    problem_environment(&why, "the worker cannot serve this request now");
    for (size_t i = 0; i < COUNT_OF(handlers); i++) {
        if (text_equal(handlers[i].name, field_text(request, "request")) &&
            (self->live != NULL || !handlers[i].needs_open_target)) {
            reply = handlers[i].handle_case != NULL
                        ? serve_case(self, request, handlers[i].handle_case, &why)
                        : handlers[i].handle(self, request, &why);
        }
    }
    if (reply == NULL) {
        reply = json_pack("{s:b}", "environmental", why.environmental);
        field_set_text(reply, "problem", why.text);
    }
    return reply;
}

static void shut_down(worker *self) {
    fence_release(self->live);
    trial_destroy(self->live);
    plugin_close(&self->target);
    if (self->place != NULL) {
        ceiling_free(&self->timer.scale, self->place);
        device_inquiry_free(&self->inquiry, self->place);
    }
    if (self->place != NULL && self->place != self->host) {
        self->place->close(self->place);
    }
    self->host->close(self->host);
    recollection_free(&self->past);
    free(self->options);
    free(self->user_promises);
}

/* A target's signal handler may interrupt any read or write, and stdio would take that for the end.
 */
static ssize_t read_channel(void *cookie, char *bytes, size_t count) {
    (void)cookie;
    eager_poll(&(struct pollfd){WORKER_CHANNEL, POLLIN, 0}, 1);
    return TEMP_FAILURE_RETRY(read(WORKER_CHANNEL, bytes, count));
}

/* The newline takes the place of the text's end, so that one write wakes the supervisor once. */
static bool write_line(char *bytes) {
    size_t count = strlen(bytes);
    bytes[count++] = '\n';
    for (ssize_t sent = 0; count > 0; bytes += sent, count -= (size_t)sent) {
        sent = TEMP_FAILURE_RETRY(write(WORKER_CHANNEL, bytes, count));
        if (sent < 0) {
            return false;
        }
    }
    return true;
}

int assay_worker_serve(const assay_target *given) {
    /* A child of the target's must not keep the channel open after the worker dies. */
    FILE *requests = fcntl(WORKER_CHANNEL, F_SETFD, FD_CLOEXEC) == 0
                         ? fopencookie(NULL, "r", (cookie_io_functions_t){.read = read_channel})
                         : NULL;
    if (requests == NULL) {
        fputs("this is assay's worker, which assay starts itself\n", stderr);
        return OUTCOME_BAD_INPUT;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    worker self = {.given = given, .host = device_open_host()};
    char *line = NULL;
    size_t capacity = 0;
    bool connected = true;
    while (connected && getline(&line, &capacity, requests) > 0) {
        json_t *request = json_loads(line, 0, NULL);
        json_t *reply = serve(&self, request);
        char *written = json_dumps(reply, JSON_COMPACT);
        fflush(stdout);
        connected = written != NULL && write_line(written);
        free(written);
        json_decref(reply);
        json_decref(request);
    }
    free(line);
    shut_down(&self);
    fclose(requests);
    return OUTCOME_HELD;
}
