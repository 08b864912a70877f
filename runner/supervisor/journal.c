#include "runner/supervisor/journal.h"

#include "core/clock.h"
#include "core/fields.h"
#include "core/files.h"
#include "core/memory.h"
#include "reports/gates/compare/speed.h"
#include "reports/record/record.h"
#include "reports/render/arithmetic_table.h"
#include "reports/render/bench_table.h"
#include "reports/render/escape.h"
#include "reports/render/folder.h"
#include "reports/render/tap.h"
#include "reports/render/terminal.h"
#include "runner/supervisor/late_files.h"
#include "runner/supervisor/record_file.h"
#include "runner/tables/known.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct journal {
    pthread_mutex_t lock;
    const run_settings *settings;
    const plan *work;
    json_t *header;
    char *record_path;
    FILE *record;
    FILE *rounds;
    json_t *earlier_rounds;
    late_files late;
    bool as_tap;
    terminal screen;
    score counted;
    json_t *resumed;       /* the keys of results from before */
    case_result *retained; /* for the tables of bench and probe, and --write-known */
    size_t retained_count;
    json_t *troubles;
    gate_verdict gate; /* of --baseline */
    bool stopped;
    double effort;
    double effort_spent;
    double began;
};

bool journal_check_outputs(const run_settings *settings, problem *why) {
    if (settings->resume && (settings->out == NULL || settings->overwrite)) {
        return problem_set(why, "--resume needs --out DIR, and does not go with --overwrite");
    }
    if (settings->pin_version && settings->write_known == NULL) {
        return problem_set(why, "--pin-version goes with --write-known FILE");
    }
    if (settings->overwrite) {
        return settings->write_known == NULL || known_check_replaceable(settings->write_known, why);
    }
    if (settings->write_known != NULL && record_file_exists(settings->write_known)) {
        return problem_set(why, "%s exists; name another file, or update it with --overwrite",
                           settings->write_known);
    }
    char *path = text_format("%s/" RECORD_FILE, settings->out != NULL ? settings->out : "");
    bool clear = settings->out == NULL || settings->resume || !record_file_exists(path) ||
                 problem_set(why,
                             "%s exists; name another folder, continue that run with --resume, "
                             "or replace it with --overwrite",
                             path);
    free(path);
    return clear;
}

static void add_trouble(journal *log, const problem *why) {
    char *valid = text_valid_utf8(why->text);
    json_array_append_new(log->troubles, json_string(valid));
    free(valid);
}

static void flush_output(journal *log) {
    if ((fflush(stdout) != 0 || ferror(stdout)) && !log->stopped) {
        problem why;
        problem_environment(&why, "cannot write to standard output: %s", strerror(errno));
        add_trouble(log, &why);
        log->stopped = true;
    }
}

/* Takes over the result. */
static void show(journal *log, case_result *result) {
    score_add(&log->counted, result);
    plan_note_named(log->work, log->settings, result, &log->counted);
    if (log->as_tap) {
        tap_write_result(stdout, log->header, log->counted.total, result);
    } else {
        terminal_result(&log->screen, log->header, result);
    }
    if (log->settings->timed || log->settings->shows_arithmetic ||
        log->settings->write_known != NULL) {
        log->retained = memory_grow(log->retained, log->retained_count, sizeof *result);
        log->retained[log->retained_count++] = *result;
        *result = (case_result){0};
    }
    result_free(result);
    flush_output(log);
}

static void journal_free(journal *log) {
    pthread_mutex_destroy(&log->lock);
    score_free(&log->counted);
    json_decref(log->header);
    json_decref(log->resumed);
    json_decref(log->earlier_rounds);
    late_files_free(&log->late);
    if (log->rounds != NULL) {
        fclose(log->rounds);
    }
    for (size_t i = 0; i < log->retained_count; i++) {
        result_free(&log->retained[i]);
    }
    free(log->retained);
    json_decref(log->troubles);
    gate_free(&log->gate);
    free(log->record_path);
    free(log);
}

static void start_output(journal *log, const json_t *earlier) {
    const run_settings *settings = log->settings;
    log->as_tap = settings->format != NULL ? text_equal(settings->format, "tap")
                                           : !settings->timed && !isatty(STDOUT_FILENO);
    if (log->as_tap) {
        tap_write_header(stdout, log->header);
    } else {
        log->screen = terminal_open(stdout, log->header);
        /* The bar would be drawn over a debugger's prompt. */
        log->screen.live = log->screen.live && !settings_are_for_debugging(settings);
    }
    flush_output(log);
    for (size_t i = 0; i < json_array_size(earlier); i++) {
        case_result result;
        result_decode(&result, json_array_get(earlier, i));
        char *key = result_title(result.id, &result, true);
        json_object_set_new(log->resumed, key, json_null());
        free(key);
        show(log, &result);
    }
}

journal *journal_open(const run_settings *settings, const plan *work, json_t *header, double effort,
                      double began, problem *why) {
    journal *log = memory_array(1, sizeof *log);
    *log = (journal){.settings = settings,
                     .work = work,
                     .header = json_incref(header),
                     .resumed = json_object(),
                     .earlier_rounds = json_object(),
                     .troubles = json_array(),
                     .effort = effort,
                     .began = began};
    pthread_mutex_init(&log->lock, NULL);
    json_t *earlier = json_array();
    if (settings->out != NULL) {
        log->record_path = text_format("%s/" RECORD_FILE, settings->out);
        log->record = record_file_open(log->record_path, settings, header, earlier, why);
    }
    if (log->record != NULL && settings->timed) {
        log->rounds = rounds_file_open(settings->out, log->earlier_rounds, why);
        if (log->rounds == NULL) {
            fclose(log->record);
            log->record = NULL;
        }
    }
    if (settings->out == NULL || log->record != NULL) {
        start_output(log, earlier);
    } else {
        journal_free(log);
        log = NULL;
    }
    json_decref(earlier);
    return log;
}

bool journal_has(const journal *log, const case_result *result) {
    char *key = result_title(result->id, result, true);
    bool has = json_object_get(log->resumed, key) != NULL;
    free(key);
    return has;
}

const json_t *journal_earlier_rounds(const journal *log, const case_result *result) {
    char *key = result_title(result->id, result, true);
    const json_t *rounds = json_object_get(log->earlier_rounds, key);
    free(key);
    return rounds;
}

bool journal_add_round(journal *log, const case_result *of, json_t *round) {
    char *key = result_title(of->id, of, true);
    field_set_text(round, "id", key);
    free(key);
    problem why;
    pthread_mutex_lock(&log->lock);
    late_files_add_to(&log->late, round, false);
    if (log->rounds != NULL && !log->stopped &&
        !record_append(log->rounds, ROUNDS_FILE, round, &why)) {
        add_trouble(log, &why);
        log->stopped = true;
    }
    bool going = !log->stopped;
    pthread_mutex_unlock(&log->lock);
    return going;
}

void journal_note_loaded(journal *log, json_t *loaded) {
    pthread_mutex_lock(&log->lock);
    if (log->record != NULL) {
        late_files_note(&log->late, loaded);
    }
    pthread_mutex_unlock(&log->lock);
    json_decref(loaded);
}

void journal_advance(journal *log, double effort, const char *current) {
    pthread_mutex_lock(&log->lock);
    terminal_progress(&log->screen, log->effort_spent / log->effort, &log->counted, current);
    log->effort_spent += effort;
    pthread_mutex_unlock(&log->lock);
}

/* Takes over the line. */
static void append(journal *log, json_t *line) {
    problem why;
    if (log->record != NULL && !record_append(log->record, log->record_path, line, &why)) {
        add_trouble(log, &why);
        log->stopped = true;
        fclose(log->record);
        log->record = NULL;
    }
    json_decref(line);
}

bool journal_add(journal *log, case_result *result) {
    pthread_mutex_lock(&log->lock);
    if (!log->stopped) {
        if (log->record != NULL) {
            json_t *line = result_encode(result);
            late_files_add_to(&log->late, line, true);
            append(log, line);
        }
        show(log, result);
    }
    result_free(result);
    bool going = !log->stopped;
    pthread_mutex_unlock(&log->lock);
    return going;
}

/* Prints the timings, as comments if standard output is TAP, and applies --baseline. */
static void show_timings(journal *log) {
    const run_settings *settings = log->settings;
    compare_rules rules = {.allow_inconclusive = settings->allow_inconclusive};
    problem why;
    speed_parse_threshold(settings->threshold, &rules.threshold, &why);
    char *table = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&table, &size);
    log->gate = bench_table_print(out != NULL ? out : stderr, log->header, log->retained,
                                  log->retained_count, settings->baseline, rules);
    if (out != NULL && fclose(out) == 0) {
        write_terminal_text(stdout, log->as_tap ? "# " : "", table);
        fputs(log->as_tap ? "" : "\n", stdout);
    }
    free(table);
    json_array_extend(log->troubles, log->gate.troubles);
}

static void show_arithmetic(const journal *log) {
    char *table = arithmetic_tables(log->header, log->retained, log->retained_count);
    if (table[0] != '\0') {
        write_terminal_text(stdout, log->as_tap ? "# " : "", table);
    }
    free(table);
}

static void write_known(journal *log) {
    problem why;
    if (!known_write(log->settings->write_known, log->header, log->retained, log->retained_count,
                     log->settings->pin_version, &why)) {
        add_trouble(log, &why);
    }
}

static outcome decide(const journal *log) {
    return outcome_worse(log->gate.code, score_outcome(&log->counted, log->troubles));
}

static void finish_record(journal *log, outcome code) {
    problem why;
    append(log, score_footer(&log->counted, clock_seconds() - log->began, code, log->troubles,
                             log->gate.regressions));
    if (log->rounds != NULL && !log->stopped) {
        rounds_file_remove(log->settings->out);
    }
    if (log->record != NULL &&
        (!output_close(log->record, log->record_path, &why) ||
         !folder_write_reports(log->settings->out, log->settings->timed, NULL, &why))) {
        add_trouble(log, &why);
    }
}

outcome journal_close(journal *log, problem *why) {
    terminal_clear_progress(&log->screen);
    log->counted.stage = log->settings->variant;
    score_add_troubles(&log->counted, log->header, log->troubles);
    if (log->settings->timed) {
        show_timings(log);
    }
    if (log->settings->shows_arithmetic) {
        show_arithmetic(log);
    }
    if (log->settings->write_known != NULL && !log->stopped) {
        write_known(log);
    }
    finish_record(log, decide(log));
    if (log->as_tap) {
        tap_write_footer(stdout, &log->counted, log->troubles);
        fputs(log->gate.regressions != NULL
                  ? "Bail out! slower than the baseline, or no longer checked\n"
                  : "",
              stdout);
    } else {
        terminal_summary(&log->screen, &log->counted, decide(log), clock_seconds() - log->began);
    }
    flush_output(log);
    outcome code = decide(log);
    why->text[0] = '\0';
    for (size_t i = 0; i < json_array_size(log->troubles); i++) {
        problem_environment(why, "%s%s%s", why->text, i > 0 ? "; " : "",
                            json_string_value(json_array_get(log->troubles, i)));
    }
    journal_free(log);
    return code;
}
