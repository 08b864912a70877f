#include "runner/supervisor/qualification.h"

#include "core/fields.h"
#include "core/files.h"
#include "core/memory.h"
#include "reports/gates/compare/speed.h"
#include "reports/gates/fleet/join.h"
#include "reports/record/record.h"
#include "reports/render/folder.h"
#include "runner/supervisor/health_watch.h"
#include "runner/supervisor/journal.h"
#include "runner/supervisor/record_file.h"
#include "runner/supervisor/run.h"
#include "runner/supervisor/selftest.h"
#include "runner/supervisor/targets.h"

#include <stdlib.h>
#include <unistd.h>

enum { REPEATS = 5 };

/* Each stage is a run in a folder of this name under --out, and gives its results this variant,
 * up to a hyphen. */
static const char *const stage_names[] = {"machine", "timed", "ptx", "ptx-native", "soak"};

typedef struct qualification {
    run_settings shared;
    const char *level;
    double soak_seconds;
    bool by_default;
    const char *targets[TARGETS_MAX];
    places done;
    health_watch health;
} qualification;

static char *path_in(const qualification *state, const char *stage, const char *file) {
    return text_format("%s/stages/%s%s%s", state->shared.out, stage, file[0] != '\0' ? "/" : "",
                       file);
}

static void remove_path(char *path) {
    remove(path);
    free(path);
}

static void remove_stages(const qualification *state) {
    for (size_t i = 0; i < COUNT_OF(stage_names); i++) {
        char *folder = path_in(state, stage_names[i], "");
        folder_remove_reports(folder);
        remove_path(path_in(state, stage_names[i], RECORD_FILE));
        remove_path(folder);
    }
    remove_path(path_in(state, "health.json", ""));
    remove_path(path_in(state, "", ""));
}

/* A record of an earlier attempt may be complete too, so its exit code must be this one. */
static bool ended_with(const char *folder, outcome code) {
    problem ignored;
    record_reader reader;
    record_open(&reader, folder, &ignored);
    while (record_next(&reader) != NULL) {
    }
    bool sound = record_require_complete(&reader) && field_integer(reader.footer, "exit") == code;
    record_close(&reader);
    return sound;
}

typedef struct stage_run {
    run_settings settings;
    const char *name;
    char *folder;
    pending_run *run;
} stage_run;

static void start_stage(const qualification *state, stage_run *stage, run_settings settings,
                        const char *name) {
    *stage = (stage_run){settings, name, path_in(state, name, ""), NULL};
    stage->settings.out = stage->folder;
    stage->settings.variant = text_starts_with(name, "ptx") ? "ptx" : name;
    stage->settings.resume = true;
    stage->settings.overwrite = false;
    stage->run = run_start(&stage->settings);
}

/* A stage that ends with findings or troubles has done its part: the joined record keeps them. */
static bool complete_stage(qualification *state, stage_run *stage, problem *why) {
    const char *name = stage->name;
    fprintf(stderr, "\n== %s ==\n", name);
    bool ended = ended_with(stage->folder, run_complete(stage->run, why));
    if (ended) {
        places_add(&state->done, stage->folder);
    }
    free(stage->folder);
    return ended || problem_prefix(why, "stage '%s': ", name);
}

static bool run_stage(qualification *state, run_settings settings, const char *name, problem *why) {
    stage_run stage;
    start_stage(state, &stage, settings, name);
    return complete_stage(state, &stage, why);
}

static long cuda_number(const char *version) {
    char *rest = NULL;
    long major = strtol(version, &rest, 10);
    return 1000 * major + (*rest == '.' ? strtol(rest + 1, NULL, 10) : 0);
}

/* A driver runs the machine code of a later minor version of CUDA, but cannot read its PTX. */
static bool driver_reads_ptx(const json_t *header) {
    const json_t *targets = json_object_get(header, "targets");
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const json_t *device = json_object_get(json_array_get(targets, i), "device");
        const char *toolkit = field_text_or(device, "cuda_runtime", "");
        const char *driver = field_text_or(device, "cuda_driver", "");
        if (cuda_number(toolkit) > cuda_number(driver)) {
            json_t *notice =
                json_sprintf("the stage 'ptx' was skipped: a driver for CUDA %s cannot compile the "
                             "PTX of CUDA %s, which assay was built with",
                             driver, toolkit);
            fprintf(stderr, "\nassay: %s\n", json_string_value(notice));
            json_array_append_new(json_object_get(header, "notices"), notice);
            return false;
        }
    }
    return true;
}

/* cuRAND and cuBLAS come compiled, and an adapter's kernels are its own. */
static bool has_our_ptx(const char *written) {
    target_spec spec = {0};
    problem met_again_by_the_first_stage;
    bool ours = target_spec_parse(written, &spec, &met_again_by_the_first_stage) && spec.bundled &&
                !spec.adapter && !text_ends_with(spec.path, "/curand.so") &&
                !text_ends_with(spec.path, "/cublas.so") &&
                !text_ends_with(spec.path, "/cublaslt.so");
    worker_link *link = ours ? link_create(&spec, &(link_options){0}) : NULL;
    ours =
        ours && text_equal(field_text(link_describe(link, &met_again_by_the_first_stage), "memory"),
                           "cuda");
    link_destroy(link);
    target_spec_free(&spec);
    return ours;
}

/* Gives how many it started, in the order in which they will be ready. `native` takes the driver
 * longest, so the others need not wait for it, unless a part might then have no case to run. */
static size_t start_ptx_stages(const qualification *state, const char **specs,
                               stage_run stages[2]) {
    run_settings settings = state->shared;
    settings.targets = (word_list){specs, 0};
    for (size_t i = 0; i < state->shared.targets.count && i < TARGETS_MAX; i++) {
        if (has_our_ptx(state->shared.targets.words[i])) {
            specs[settings.targets.count++] = state->shared.targets.words[i];
        }
    }
    bool split = settings.targets.count > 1 && text_equal(specs[0], "native") &&
                 settings.filters.count == 0 && text_equal(settings.shard, "1/1");
    if (split) {
        run_settings alone = settings;
        alone.targets.count = 1;
        start_stage(state, &stages[1], alone, "ptx-native");
        settings.targets = (word_list){specs + 1, settings.targets.count - 1};
    }
    if (settings.targets.count == 0) {
        return 0;
    }
    start_stage(state, &stages[0], settings, "ptx");
    return split ? 2 : 1;
}

/* The driver compiles for most of a minute, on one core for each target, while the first two stages
 * run. */
static bool run_stages(qualification *state, problem *why) {
    const char *specs[TARGETS_MAX];
    stage_run ptx[2];
    size_t ptx_count = start_ptx_stages(state, specs, ptx);
    const char *perf[] = {"perf"};
    const char *names[TARGETS_MAX];
    run_settings timed = state->shared;
    timed.suites = (word_list){perf, 1};
    timed.targets = state->by_default ? targets_default(DEFAULT_ON_GPU, names) : timed.targets;
    run_settings soaked = timed;
    soaked.targets.count = 1;
    soaked.soak_seconds = state->soak_seconds;
    timed.timed = true;
    bool going =
        run_stage(state, state->shared, "machine", why) && run_stage(state, timed, "timed", why);
    bool readable = going && ptx_count > 0 && driver_reads_ptx(state->done.items[0].header);
    for (stage_run *stage = ptx; stage < ptx + ptx_count; stage++) {
        if (going && readable) {
            going = complete_stage(state, stage, why);
        } else {
            run_abandon(stage->run);
            free(stage->folder);
        }
    }
    return going && (!text_equal(state->level, "long") || run_stage(state, soaked, "soak", why));
}

static void add_constants(json_t *targets, const json_t *gpus) {
    static const char *const constants[] = {"vbios", "max_sm_mhz", "max_memory_mhz"};
    for (size_t i = 0; i < json_array_size(targets); i++) {
        json_t *device = json_object_get(json_array_get(targets, i), "device");
        const json_t *readings = json_object_get(gpus, field_text_or(device, "uuid", ""));
        for (size_t j = 0; j < COUNT_OF(constants); j++) {
            json_object_set(device, constants[j], json_object_get(readings, constants[j]));
        }
    }
}

/* Sets the header's `health`, and gives each GPU of its targets the readings that do not vary. */
static void add_health(json_t *header, const json_t *before, const json_t *after) {
    json_t *first = json_object_get(before, "gpus");
    json_t *gpus = json_object();
    for (void *at = json_object_iter(first); at != NULL; at = json_object_iter_next(first, at)) {
        const char *uuid = json_object_iter_key(at);
        json_object_set_new(gpus, uuid,
                            json_pack("{sO sO*}", "before", json_object_iter_value(at), "after",
                                      json_object_get(json_object_get(after, "gpus"), uuid)));
    }
    json_t *lost = json_object_get(after, "lost");
    const char *absent = field_text_or(before, "absent", field_text(after, "absent"));
    json_object_set_new(header, "health",
                        json_pack("{so ss* sO*}", "gpus", gpus, "absent", absent, "lost",
                                  json_array_size(lost) > 0 ? lost : NULL));
    add_constants(json_object_get(header, "targets"), first);
    if (absent != NULL) {
        json_array_append_new(json_object_get(header, "notices"),
                              json_sprintf("clocks and ECC counters were not read: %s", absent));
    }
}

/* Kept on disk, so that a resumed run still counts errors from its true start. */
static json_t *health_before(qualification *state) {
    char *path = path_in(state, "health.json", "");
    json_t *before = json_load_file(path, 0, NULL);
    json_t *now = health_watch_read(&state->health); /* which begins to listen for Xid errors */
    problem ignored;
    if (before == NULL) {
        char *folder = path_in(state, "", "");
        before = json_incref(now);
        whole_file file = {0};
        bool written = folder_make(folder, &ignored) && whole_file_begin(&file, path, &ignored) &&
                       json_dumpf(before, file.out, JSON_COMPACT) == 0;
        whole_file_end(&file, written, &ignored);
        free(folder);
    }
    json_decref(now);
    free(path);
    return before;
}

/* A pass means little on a GPU where planted faults pass too. That is no finding against the GPU,
 * so it is a trouble. Returns them as a new array. */
static json_t *add_selftest(const qualification *state, json_t *header) {
    const run_settings *settings = &state->shared;
    json_t *troubles = json_array();
    if (!state->by_default || text_equal(state->level, "quick") ||
        !text_starts_with(settings->shard, "1/")) {
        return troubles;
    }
    const json_t *first = json_array_get(json_object_get(header, "targets"), 0);
    selftest_settings chosen = {.tier = settings->tier,
                                .seed = settings->seed,
                                .device =
                                    (int)field_integer(json_object_get(first, "device"), "index")};
    json_t *faults = json_array();
    problem why;
    fputs("== selftest ==\n\n", stderr);
    if (!selftest_run("planted-gpu", &chosen, faults, &why)) {
        json_array_append_new(troubles, json_sprintf("the self-test could not run: %s", why.text));
    } else if (selftest_outcome(faults) != OUTCOME_HELD) {
        json_array_append_new(
            troubles,
            json_string("the self-test did not hold; `assay selftest --part gpu` shows why"));
    }
    json_object_set_new(header, "selftest", faults);
    return troubles;
}

static bool join_stages(qualification *state, const json_t *before, problem *why) {
    json_t *header = join_header(&state->done);
    json_t *after = health_watch_read(&state->health);
    const json_t *targets = json_object_get(header, "targets");
    bool any_gpu = false;
    for (size_t i = 0; i < json_array_size(targets); i++) {
        any_gpu = any_gpu || text_equal(field_text(json_array_get(targets, i), "memory"), "cuda");
    }
    if (!any_gpu) {
        json_array_append_new(json_object_get(header, "notices"),
                              json_string("NO GPU WAS TESTED: every target named runs on the CPU"));
    }
    field_set_text(header, "command", "qualify");
    field_set_text(header, "level", state->level);
    if (text_equal(state->level, "long")) {
        field_set_number(header, "soak_seconds", state->soak_seconds);
    }
    add_health(header, before, after);
    json_t *troubles = add_selftest(state, header);
    bool joined = join_write(&state->done, header, troubles, state->shared.out, why);
    json_decref(troubles);
    json_decref(after);
    json_decref(header);
    return joined;
}

static bool run_and_join(qualification *state, problem *why) {
    json_t *before = health_before(state);
    fflush(stdout);
    int verdict_stream = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    bool done = run_stages(state, why);
    fflush(stdout);
    fputc('\n', stderr);
    if (verdict_stream >= 0) {
        dup2(verdict_stream, STDOUT_FILENO);
        close(verdict_stream);
    }
    done = done && join_stages(state, before, why);
    char *first = path_in(state, stage_names[0], RECORD_FILE);
    if (done || !record_file_exists(first)) {
        remove_stages(state);
    }
    free(first);
    json_decref(before);
    return done;
}

/* Sets `finished` if the folder already has the record that --resume asks for. */
static bool prepare_folder(const qualification *state, bool *finished, problem *why) {
    const run_settings *settings = &state->shared;
    run_settings first = *settings;
    char *stage = path_in(state, stage_names[0], "");
    first.out = stage;
    bool ready = journal_check_outputs(settings, why) && journal_check_outputs(&first, why);
    free(stage);
    char *record = text_format("%s/" RECORD_FILE, settings->out);
    *finished = ready && settings->resume && record_file_exists(record);
    if (*finished) {
        json_t *header = record_read_header(record, why);
        ready = header != NULL &&
                ((text_equal(field_text(header, "level"), state->level) &&
                  strtoull(field_text_or(header, "seed", ""), NULL, 10) == settings->seed) ||
                 problem_set(
                     why, "%s is not a qualification of this level and seed; name another folder",
                     record)) &&
                run_is_recorded(settings, record, header, why);
        json_decref(header);
    } else if (ready && settings->overwrite) {
        folder_remove_reports(settings->out);
        remove_path(text_format("%s/verdict.md", settings->out));
        remove(record);
        remove_stages(state);
    }
    free(record);
    return ready;
}

bool qualification_run(const run_settings *settings, const char *level, double soak_seconds,
                       problem *why) {
    const char *known[] = {"bundled"};
    qualification state = {.shared = *settings,
                           .level = level,
                           .soak_seconds = soak_seconds,
                           .by_default = settings->targets.count == 0};
    state.shared.tier = text_equal(level, "quick") ? "smoke" : "standard";
    state.shared.known = settings->known.count > 0 ? settings->known : (word_list){known, 1};
    state.shared.format = "pretty";
    state.shared.require_gpu = state.by_default;
    state.shared.repeats = REPEATS;
    state.shared.cache = "cold";
    state.shared.threshold = SPEED_DEFAULT_THRESHOLD;
    if (state.by_default) {
        state.shared.targets = targets_default(DEFAULT_IN_QUALIFY, state.targets);
    }
    bool finished = false;
    bool done = prepare_folder(&state, &finished, why) && (finished || run_and_join(&state, why));
    health_watch_close(&state.health);
    places_free(&state.done);
    return done;
}
