/* Has calls captured (runner/worker/capture.h) in a process that is good for nothing else. Whatever
 * goes wrong there says nothing against the target, which never promised that it can be captured.
 */
#include "runner/supervisor/link_state.h"

#include "core/fields.h"
#include "core/text.h"

/* Each costs a new process, and a hang its whole timeout. */
enum { DEATHS_MOST = 2 };

/* A second process would double a tool's or the driver's work, or end the first. */
static bool can_audit(const worker_link *link) {
    const link_options *options = &link->options;
    return options->sanitizer == NULL && !options->attached && !options->driver_compiles &&
           !options->remembers && !link_takes_turns(link) && link->audit.deaths < DEATHS_MOST;
}

static bool shows_unjoined_work(const case_result *captured) {
    return link_answer(captured) != NULL &&
           text_equal(result_first_finding(captured).kind, KIND_UNJOINED_WORK);
}

static case_result capture(stream_audit *audit, const test_case *subject, uint64_t seed,
                           double timeout) {
    case_result captured = link_capture(audit->link, subject, seed, timeout);
    if (audit->spoilt && shows_unjoined_work(&captured)) {
        result_free(&captured);
        link_stop(audit->link);
        audit->spoilt = false;
        captured = link_capture(audit->link, subject, seed, timeout);
    }
    audit->spoilt = audit->spoilt || link_answer(&captured) == NULL;
    audit->deaths += audit->link->child.id == 0;
    return captured;
}

void link_audit_streams(worker_link *link, const test_case *subject, uint64_t seed,
                        case_result *result) {
    stream_audit *audit = &link->audit;
    const char *like = field_text(result->source, "capture");
    if (like == NULL || result->status != RESULT_PASS ||
        json_object_get(audit->passed, like) != NULL || !can_audit(link)) {
        return;
    }
    audit->link = audit->link != NULL ? audit->link : link_create_like(link);
    link_add_promise(audit->link, link->added_promise);
    case_result captured = capture(audit, subject, seed, 10 + 10 * result->seconds);
    if (shows_unjoined_work(&captured)) {
        result_fail(result, &captured.findings[0]);
        result_drop_timing(result);
    } else {
        json_object_set_new(audit->passed, like, json_true());
    }
    result->seconds += captured.seconds;
    result_free(&captured);
}
