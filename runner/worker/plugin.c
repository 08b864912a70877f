#include "runner/worker/plugin.h"

#include <dlfcn.h>

typedef const assay_target *entry_point(void);

static const assay_target *find_table(const char *path, problem *why) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (library == NULL) {
        const char *cause = dlerror();
        problem_set(why, "it does not load: %s", cause);
        why->environmental = strstr(cause, "cannot open shared object") != NULL;
        return NULL;
    }
    entry_point *entry = (entry_point *)dlsym(library, "assay_target_entry");
    if (entry == NULL) {
        problem_set(why, "it does not export assay_target_entry; include <assay/target.h> and "
                         "define that function");
        return NULL;
    }
    const assay_target *table = entry();
    if (table == NULL) {
        problem_set(why, "its assay_target_entry returned NULL");
    }
    return table;
}

static void enter(const plugin *target) {
    fesetenv(&target->mode);
}

static void leave(plugin *target) {
    fegetenv(&target->mode);
    fesetenv(FE_DFL_ENV);
}

bool plugin_load(plugin *target, const assay_target *given, const char *path, problem *why) {
    const assay_target *table = given != NULL ? given : find_table(path, why);
    if (table == NULL) {
        return false;
    }
    if (table->size < offsetof(assay_target, name) || table->abi == 0) {
        return problem_set(why, "its table must start with sizeof(assay_target) and ASSAY_ABI");
    }
    if (table->abi >> 16 != ASSAY_ABI >> 16) {
        return problem_set(why,
                           "it was built for ABI %u.%u and this assay has %u.%u; use a matching "
                           "assay, or rebuild it against this one's header",
                           table->abi >> 16, table->abi & 0xFFFF, ASSAY_ABI >> 16,
                           ASSAY_ABI & 0xFFFF);
    }
    *target = (plugin){0};
    leave(target);
    memcpy(&target->table, table, table->size < sizeof *table ? table->size : sizeof *table);
    if (target->table.name == NULL || target->table.supports == NULL || target->table.run == NULL) {
        return problem_set(why, "its table must have a name, `supports` and `run`");
    }
    if (target->table.memory != ASSAY_HOST && target->table.memory != ASSAY_CUDA) {
        return problem_set(why, "its table's `memory` must be ASSAY_HOST or ASSAY_CUDA");
    }
    return true;
}

bool plugin_open(plugin *target, const device *place, const char *options, problem *why) {
    char message[ASSAY_TEXT_SIZE] = "";
    assay_session session = {
        .size = sizeof session,
        .device = {place->kind, place->index},
        .options = options,
        .message = message,
        .version = target->version,
    };
    enter(target);
    assay_status status = target->table.open != NULL ? target->table.open(&session) : ASSAY_OK;
    leave(target);
    plugin_reclaim_threads();
    message[sizeof message - 1] = '\0';
    if (status != ASSAY_OK) {
        problem_set(why, "%s", message[0] != '\0' ? message : "its `open` failed");
        why->environmental = status != ASSAY_REFUSED;
        return false;
    }
    if (target->version[0] == '\0' && target->table.version != NULL) {
        snprintf(target->version, sizeof target->version, "%s", target->table.version);
    }
    target->version[sizeof target->version - 1] = '\0';
    target->state = session.state;
    target->opened = true;
    return true;
}

assay_status plugin_call(plugin *target, assay_status (*callback)(assay_call *), assay_call *call) {
    if (callback == NULL) {
        return ASSAY_OK;
    }
    enter(target);
    assay_status status = callback(call);
    leave(target);
    return status;
}

void plugin_release(plugin *target, assay_call *call) {
    if (target->table.release != NULL) {
        enter(target);
        target->table.release(call);
        leave(target);
    }
}

void plugin_reclaim_threads(void) {
#pragma omp parallel
    fesetenv(FE_DFL_ENV);
}

void plugin_close(plugin *target) {
    if (target->opened && target->table.close != NULL) {
        enter(target);
        target->table.close(target->state);
        leave(target);
    }
    target->opened = false;
}
