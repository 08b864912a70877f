#include "core/fields.h"
#include "reports/render/grid.h"
#include "runner/cli/command.h"
#include "runner/supervisor/link.h"

#include <stdlib.h>
#include <string.h>

static const option options[] = {
    {"python", OPTION_TEXT, offsetof(link_options, python), "PATH",
     .help = "the interpreter for Python targets, in place of python3"},
    {0},
};

/* A target that cannot run is a row that says why; one that is not there is an error. */
static bool add_row(grid *table, const char *written, const link_options *settings, problem *why) {
    target_spec spec;
    if (!target_spec_parse(written, &spec, why)) {
        target_spec_free(&spec);
        return false;
    }
    problem cause;
    worker_link *link = link_create(&spec, settings);
    const json_t *description = link_describe(link, &cause);
    const json_t *entry = description != NULL ? link_open(link, &cause) : NULL;
    grid_cell(table, "%s", written);
    grid_cell(table, "%s", field_text_or(entry, "version", ""));
    grid_cell(table, "%s", field_text_or(description, "memory", ""));
    grid_cell(table, "%s",
              field_text_or(description, "families", description != NULL ? "all" : ""));
    if (entry != NULL) {
        grid_cell(table, "ready on %s",
                  field_text_or(json_object_get(entry, "device"), "name", ""));
    } else {
        const char *reason = cause.text + strlen("target : ") + strlen(written);
        reason = text_starts_with(cause.text, "target ") ? reason : cause.text;
        grid_cell(table, "%.*s", (int)strcspn(reason, "\n"), reason);
    }
    link_destroy(link);
    target_spec_free(&spec);
    return true;
}

static outcome targets(const void *settings, word_list named, problem *why) {
    grid table = {0};
    static const char *const headings[] = {"target", "version", "memory", "families", "state"};
    for (size_t i = 0; i < sizeof headings / sizeof headings[0]; i++) {
        grid_column(&table, headings[i], ALIGN_LEFT);
    }
    bool found = true;
    for (size_t i = 0; found && i < named.count; i++) {
        found = add_row(&table, named.words[i], settings, why);
    }
    char *bundled = target_spec_bundled_names();
    char *rest = NULL;
    for (char *name = strtok_r(bundled, " ", &rest); found && named.count == 0 && name != NULL;
         name = strtok_r(NULL, " ", &rest)) {
        found = add_row(&table, name, settings, why);
    }
    free(bundled);
    grid_print(&table, MARKUP_TEXT, stdout);
    return found ? OUTCOME_HELD : problem_outcome(why);
}

const command command_targets = {
    .name = "targets",
    .operands = "[TARGET...]",
    .summary = "Show the bundled targets, or those named, and whether each can run here",
    .options = {options},
    .settings_size = sizeof(link_options),
    .run = targets,
};
