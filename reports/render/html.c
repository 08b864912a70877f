#include "reports/render/html.h"

#include "core/fields.h"
#include "reports/gates/compare/speed.h"
#include "reports/render/escape.h"
#include "reports/render/figures.h"
#include "reports/render/html/assets.h"
#include "reports/render/html/page_data.h"

#include <stdlib.h>

/* The verdict is written here and not by the scripts, so that it shows without them. */
typedef struct page {
    record_reader record; /* `header` is NULL on a page of history alone */
    const review *reviewed;
    page_data data;
} page;

static size_t checked_count(const page_data *data) {
    return data->counts[STANDING_PASSED] + data->counts[STANDING_KNOWN] +
           data->counts[STANDING_FAILED];
}

static outcome run_outcome(const page *shown) {
    json_int_t exited = field_integer(shown->record.footer, "exit");
    if (shown->data.counts[STANDING_FAILED] > 0 || exited == OUTCOME_FINDINGS) {
        return OUTCOME_FINDINGS;
    }
    bool whole = record_is_complete(&shown->record) && exited == OUTCOME_HELD &&
                 shown->data.counts[STANDING_ERROR] == 0 && checked_count(&shown->data) > 0;
    return whole ? OUTCOME_HELD : OUTCOME_COULD_NOT;
}

static outcome page_outcome(const page *shown) {
    outcome run = shown->record.header != NULL ? run_outcome(shown) : OUTCOME_HELD;
    outcome past = shown->reviewed != NULL ? review_outcome(shown->reviewed, false) : OUTCOME_HELD;
    bool young = shown->record.header != NULL && shown->reviewed != NULL &&
                 review_outcome(shown->reviewed, true) == OUTCOME_COULD_NOT &&
                 shown->reviewed->counts[TREND_INCONCLUSIVE] == 0;
    return run == OUTCOME_FINDINGS || past == OUTCOME_HELD || young ? run : past;
}

static void write_run_summary(const page *shown, FILE *out) {
    const size_t *counts = shown->data.counts;
    size_t checked = checked_count(&shown->data);
    if (counts[STANDING_FAILED] > 0) {
        fprintf(out, "%zu of %zu checked case%s failed.", counts[STANDING_FAILED], checked,
                plural(checked));
    } else if (checked == 0) {
        fputs("Nothing was checked.", out);
    } else {
        fprintf(out, "%zu case%s passed", counts[STANDING_PASSED], plural(counts[STANDING_PASSED]));
        fprintf(out, counts[STANDING_KNOWN] > 0 ? ", and %zu failed in known ways." : ".",
                counts[STANDING_KNOWN]);
    }
    if (counts[STANDING_FAILED] == 0 && run_outcome(shown) == OUTCOME_FINDINGS) {
        bool benched = text_equal(field_text(shown->record.header, "command"), "bench");
        fputs(benched ? " The baseline gate failed." : "", out);
    }
    if (counts[STANDING_ERROR] > 0) {
        fprintf(out, " %zu could not be checked.", counts[STANDING_ERROR]);
    }
    if (!record_is_complete(&shown->record)) {
        fprintf(out, " The run is incomplete: it has %zu of %lld results.", shown->record.results,
                (long long)field_integer(shown->record.header, "planned"));
    }
}

static void write_items(const json_t *texts, FILE *out) {
    for (size_t i = 0; i < json_array_size(texts); i++) {
        const char *item = json_string_value(json_array_get(texts, i));
        fputs("<li>", out);
        write_xml_text(out, item != NULL ? item : "");
        fputs("</li>", out);
    }
}

static void write_setting(const json_t *header, FILE *out) {
    const json_t *targets = json_object_get(header, "targets");
    json_t *named = json_object();
    fputs("<p class=\"setting\">assay ", out);
    write_xml_text(out, field_text_or(header, "command", "run"));
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const json_t *device = json_object_get(json_array_get(targets, i), "device");
        const char *name = field_text_or(device, "name", "");
        if (json_object_get(named, name) == NULL) {
            json_object_set_new(named, name, json_true());
            fputs(" &middot; ", out);
            write_xml_text(out, name);
            fputs(field_text(device, "driver") != NULL ? ", driver " : "", out);
            write_xml_text(out, field_text_or(device, "driver", ""));
        }
    }
    fputs(" &middot; ", out);
    write_xml_text(out, field_text_or(header, "started", ""));
    fputs("</p>\n", out);
    json_decref(named);
}

static void write_verdict(const page *shown, FILE *out) {
    const char *word = figure_outcome(page_outcome(shown));
    fprintf(out, "<header id=\"verdict\" class=\"%s\"><div class=\"column\">\n<h1><b>%s</b> ", word,
            word);
    if (shown->record.header != NULL) {
        write_run_summary(shown, out);
    }
    if (shown->reviewed != NULL) {
        char *tally = review_tally(shown->reviewed);
        fprintf(out, " History: %s.", tally);
        free(tally);
    }
    fputs("</h1>\n", out);
    if (shown->record.header != NULL) {
        write_setting(shown->record.header, out);
    }
    fputs("<ul>", out);
    write_items(json_object_get(shown->record.footer, "troubles"), out);
    write_items(json_object_get(shown->record.header, "notices"), out);
    fputs("</ul></div></header>\n", out);
}

void html_write_head(outcome code, FILE *out) {
    fprintf(out,
            "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
            "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<title>assay: %s</title>\n<style>\n%s</style></head>\n<body>\n",
            figure_outcome(code), html_styles);
}

static void write_page(const page *shown, FILE *out) {
    html_write_head(page_outcome(shown), out);
    write_verdict(shown, out);
    fputs("<noscript><p class=\"column\">The details need JavaScript.</p></noscript>\n"
          "<script id=\"data\" type=\"application/json\">{",
          out);
    fputs(shown->data.members.length > 0 ? shown->data.members.data : "", out);
    fprintf(out, "\"assay\":\"" ASSAY_VERSION "\"}</script>\n");
    fprintf(out, "<script>\n\"use strict\";\n%s</script>\n</body></html>\n", html_scripts);
}

bool html_write_review(const char *record_path, const review *reviewed, FILE *out, problem *why) {
    page shown = {.reviewed = reviewed};
    bool read = record_path == NULL || (record_open(&shown.record, record_path, why) &&
                                        page_data_add_record(&shown.data, &shown.record, why));
    if (read && reviewed != NULL) {
        page_data_add_history(&shown.data, reviewed);
    }
    if (read) {
        write_page(&shown, out);
    }
    record_close(&shown.record);
    free(shown.data.members.data);
    return read;
}

bool html_write(const char *record_path, const char *history_path, FILE *out, problem *why) {
    if (history_path == NULL) {
        return html_write_review(record_path, NULL, out, why);
    }
    history past = {0};
    double threshold = 0;
    bool written = speed_parse_threshold(SPEED_DEFAULT_THRESHOLD, &threshold, why) &&
                   history_load(&past, history_path, NULL, 0, why);
    if (written) {
        review reviewed = review_make(&past, threshold);
        written = html_write_review(record_path, &reviewed, out, why);
        review_free(&reviewed);
    }
    history_free(&past);
    return written;
}
