/* Sends cases and questions to a link's worker, and makes a result of whatever comes of them. */
#include "runner/supervisor/link_state.h"

#include "core/clock.h"
#include "core/fields.h"
#include "core/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

void link_add_promise(worker_link *link, const char *promise) {
    link->added_promise = promise;
}

void link_set_dump(worker_link *link, const char *folder, dump_moment moment) {
    link->dump_folder = folder;
    link->dump_time = moment;
}

void link_set_fence(worker_link *link, fence_request fence) {
    link->fence = fence;
}

static case_result exchange(worker_link *link, const json_t *request, double timeout) {
    case_result result = {0};
    json_t *reply = NULL;
    double began = clock_seconds();
    exchange_end end = process_exchange(&link->child, request, timeout, &reply);
    warnings_find(&link->warnings, link->child.output);
    if (end != EXCHANGE_REPLIED) {
        finding found = {0};
        char *how = link_describe_end(link, end, timeout, &found.kind);
        found.message = how;
        result_fail(&result, &found);
        result_mark(&result, end == EXCHANGE_TIMED_OUT ? RESULT_TIMEOUT : RESULT_CRASH, NULL);
        free(how);
    } else if (result_decode(&result, reply) != NULL) {
        result_mark(&result, RESULT_ERROR,
                    field_text_or(reply, "problem", "the worker's reply made no sense"));
        process_stop(&link->child, 0);
    } else if (field_flag(reply, "restart")) {
        process_stop(&link->child, link->watcher != NULL ? link_closing_seconds : 0);
    }
    if (json_object_get(reply, "loaded") != NULL) {
        link->loaded = link->loaded != NULL ? link->loaded : json_array();
        json_array_extend(link->loaded, json_object_get(reply, "loaded"));
    }
    json_decref(reply);
    result.seconds = rint(1e6 * (clock_seconds() - began)) / 1e6;
    if (link->child.output_length > 0 && result_failed(&result)) {
        result.output = result_keep(&result, link->child.output);
    }
    return result;
}

/* Takes over the request. */
static case_result serve(worker_link *link, json_t *request, uint64_t seed, double timeout) {
    problem why;
    case_result result = {0};
    json_object_set_new(request, "seed", json_sprintf("%" PRIu64, seed));
    if (link->added_promise != NULL) {
        json_object_set_new(request, "promises",
                            json_sprintf("%s %s", link->options.promises, link->added_promise));
    }
    if (link->fence.tensor != NULL) {
        field_set_text(request, "fence", link->fence.tensor);
        field_set_integer(request, "fence_side", link->fence.side);
    }
    if (link->dump_time != DUMP_NEVER) {
        field_set_bytes(request, "dump", link->dump_folder);
        field_set_integer(request, "dump_time", link->dump_time);
    }
    if (link->broken == NULL && link_open(link, &why) != NULL) {
        result = exchange(link, request, timeout);
        if (link->watcher != NULL && sanitizer_has_news(link->watcher)) {
            /* It may have more to print, which must not fall on the next case. */
            link_stop(link);
            sanitizer_report(link->watcher, &result);
        }
    } else {
        link->broken = link->broken != NULL ? link->broken : text_copy(why.text);
        result_mark(&result, RESULT_ERROR, link->broken);
    }
    json_decref(request);
    return result;
}

static json_t *about(const char *request, const test_case *subject) {
    return json_pack("{s:s, s:o}", "request", request, "case", case_to_json(subject));
}

case_result link_check(worker_link *link, const test_case *subject, uint64_t seed, double timeout) {
    case_result result = serve(link, about("check", subject), seed, timeout);
    link_audit_streams(link, subject, seed, &result);
    return result;
}

case_result link_check_briefly(worker_link *link, const test_case *subject, uint64_t seed,
                               double timeout) {
    json_t *request = about("check", subject);
    json_object_set_new(request, "brief", json_true());
    return serve(link, request, seed, timeout);
}

case_result link_time(worker_link *link, const test_case *subject, uint64_t seed, double timeout) {
    double warm_up = link->options.warm_up;
    json_t *request = about("check", subject);
    json_object_set_new(request, "timed", json_true());
    json_object_set_new(request, "warm_cache", json_boolean(link->options.warm_cache));
    json_object_set_new(request, "warm_up", warm_up > 0 ? json_real(warm_up) : NULL);
    case_result result = serve(link, request, seed, timeout + warm_up);
    link_audit_streams(link, subject, seed, &result);
    return result;
}

case_result link_capture(worker_link *link, const test_case *subject, uint64_t seed,
                         double timeout) {
    return serve(link, about("capture", subject), seed, timeout);
}

case_result link_ask_support(worker_link *link, const test_case *subject, uint64_t seed,
                             double timeout) {
    return serve(link, about("support", subject), seed, timeout);
}

case_result link_ask(worker_link *link, const char *family_name, const json_t *question,
                     uint64_t seed, double timeout) {
    return serve(link,
                 json_pack("{s:s, s:s, s:O}", "request", "ask", "family", family_name, "question",
                           (json_t *)question),
                 seed, timeout);
}

uint64_t link_libraries(worker_link *link) {
    problem reported_with_the_next_case;
    if (link_open(link, &reported_with_the_next_case) == NULL) {
        return 0;
    }
    json_t *reply = link_set_up(link, json_pack("{s:s}", "request", "libraries"),
                                "reading its libraries", &reported_with_the_next_case);
    uint64_t digest = (uint64_t)field_integer(reply, "digest");
    json_decref(reply);
    return digest;
}

json_t *link_take_loaded(worker_link *link) {
    json_t *loaded = link->loaded;
    link->loaded = NULL;
    return loaded;
}

void link_close(worker_link *link, case_result *last) {
    if (link->child.id == 0 || link->progress != OPENED) {
        return;
    }
    json_t *request = json_pack("{s:s}", "request", "close");
    case_result closed = exchange(link, request, link_start_seconds);
    if (link->watcher != NULL) {
        link_stop(link);
        sanitizer_report(link->watcher, last);
    } else if (link->options.attached) {
        link_stop(link);
    }
    if (result_failed(&closed)) {
        char *message = text_format("in the target's `close`, after its last call, %s",
                                    result_first_finding(&closed).message);
        result_fail(last, &(finding){.kind = KIND_CRASH_IN_CLOSE, .message = message});
        result_mark(last, closed.status, NULL);
        last->output = last->output != NULL ? last->output : result_keep(last, closed.output);
        free(message);
    }
    result_free(&closed);
    json_decref(request);
}

json_t *link_answer(const case_result *result) {
    return json_object_get(result->source, "answer");
}

double link_default_timeout(double cost) {
    return 60 + 50 * cost;
}
