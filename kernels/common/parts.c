/* The entry point of every bundled target: routes each call to the part for its family. */
#include "kernels/common/parts.h"

#ifdef TARGET_ON_GPU
#include "kernels/common/cuda_status.h"
#endif

#include <stdbool.h>
#include <stdlib.h>

enum { PARTS_MAX = 16 };

typedef struct part_states {
    void *of[PARTS_MAX];
    size_t opened;
} part_states;

static void close_parts(void *state) {
    part_states *states = state;
    for (size_t i = 0; i < states->opened; i++) {
        if (parts[i]->close != NULL) {
            parts[i]->close(states->of[i]);
        }
    }
    free(states);
}

/* Whether the space-separated `names` hold the first `length` characters of `name`. */
static bool lists(const char *names, const char *name, size_t length) {
    while (*names != '\0') {
        size_t size = strcspn(names, " ");
        if (size == length && strncmp(names, name, length) == 0) {
            return true;
        }
        names += size + (names[size] == ' ');
    }
    return false;
}

static bool options_are_known(const char *options) {
    while (*options != '\0') {
        size_t key = strcspn(options, "=,");
        size_t length = strcspn(options, ",");
        if (options[key] != '=' || !lists(TARGET_KEYS, options, key)) {
            return false;
        }
        options += length + (options[length] == ',');
    }
    return true;
}

static assay_status open_parts(assay_session *session) {
    if (!options_are_known(session->options)) {
        snprintf(session->message, ASSAY_TEXT_SIZE, "%s",
                 TARGET_KEYS[0] == '\0' ? "it takes no options"
                                        : "write KEY=VALUE with these keys: " TARGET_KEYS);
        return ASSAY_REFUSED;
    }
#ifdef TARGET_ON_GPU
    /* Starts this plugin's own copy of the runtime. When the driver must compile the PTX, that
     * happens here and not within the first case's timeout. */
    if (cuda_status(session->message, cudaFree(NULL)) != ASSAY_OK) {
        return ASSAY_UNAVAILABLE;
    }
#endif
    part_states *states = calloc(1, sizeof *states);
    if (states == NULL) {
        return ASSAY_UNAVAILABLE;
    }
    for (size_t i = 0; parts[i] != NULL; i++) {
        assay_session inner = *session;
        assay_status status = parts[i]->open != NULL ? parts[i]->open(&inner) : ASSAY_OK;
        if (status != ASSAY_OK) {
            close_parts(states);
            return status;
        }
        states->of[states->opened++] = inner.state;
        if (session->version[0] == '\0' && parts[i]->version != NULL) {
            snprintf(session->version, ASSAY_TEXT_SIZE, "%s", parts[i]->version);
        }
    }
    if (session->version[0] == '\0') {
        snprintf(session->version, ASSAY_TEXT_SIZE, "%s", ASSAY_VERSION);
    }
    session->state = states;
    return ASSAY_OK;
}

/* The index of the call's part, or of the NULL that ends the list. */
static size_t part_of(const assay_call *call) {
    size_t length = strcspn(call->op, ".");
    size_t i = 0;
    while (parts[i] != NULL &&
           (strncmp(parts[i]->name, call->op, length) != 0 || parts[i]->name[length] != '\0')) {
        i++;
    }
    return i;
}

static assay_status forward(assay_call *call, assay_status (*callback)(assay_call *)) {
    part_states *states = call->state;
    call->state = states->of[part_of(call)];
    assay_status status = callback != NULL ? callback(call) : ASSAY_OK;
    call->state = states;
    return status;
}

static bool honours(const assay_target *part, const char *attribute) {
    return part->attributes != NULL && lists(part->attributes, attribute, strlen(attribute));
}

static assay_status supports(assay_call *call) {
    const assay_target *part = parts[part_of(call)];
    if (part == NULL) {
        return ASSAY_UNSUPPORTED;
    }
    for (int32_t i = 0; i < call->attribute_count; i++) {
        if (!honours(part, call->attributes[i].name)) {
            return assay_explain(call, ASSAY_UNSUPPORTED, "does not take '%s'",
                                 call->attributes[i].name);
        }
    }
    return forward(call, part->supports);
}

static assay_status workspace_size(assay_call *call) {
    return forward(call, parts[part_of(call)]->workspace_size);
}

static assay_status prepare(assay_call *call) {
    return forward(call, parts[part_of(call)]->prepare);
}

static assay_status run(assay_call *call) {
    return forward(call, parts[part_of(call)]->run);
}

static void release(assay_call *call) {
    size_t index = part_of(call);
    if (parts[index]->release != NULL) {
        part_states *states = call->state;
        call->state = states->of[index];
        parts[index]->release(call);
        call->state = states;
    }
}

const assay_target *assay_target_entry(void) {
    static assay_target table = {
        .size = sizeof table,
        .abi = ASSAY_ABI,
        .name = TARGET_NAME,
        .memory = TARGET_MEMORY,
        .families = TARGET_FAMILIES,
        .attributes = "*",
        .open = open_parts,
        .close = close_parts,
        .supports = supports,
        .workspace_size = workspace_size,
        .run = run,
        .release = release,
    };
    /* A `prepare` costs each call two more waits for the device. */
    for (size_t i = 0; parts[i] != NULL; i++) {
        table.prepare = parts[i]->prepare != NULL ? prepare : table.prepare;
    }
    return &table;
}
