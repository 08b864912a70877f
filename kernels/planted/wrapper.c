/* The entry point of `planted` and `planted-gpu`: a sound target with one fault in it.
 *
 * Options: fault=NAME, and size=N to spoil only calls whose first tensor has N elements. */
#include "kernels/planted/fault.h"
#include "kernels/reference/cpu/tensor/wide_row.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>

/* Made by the build: each file's faults. Ends in NULL. */
extern const planted_fault *const planted_files[];

/* For `assay selftest`: gives a fault's name, class, family and summary, or false past the last. */
__attribute__((visibility("default"))) bool assay_planted_fault(size_t index,
                                                                const char *fields[4]);

typedef struct planting {
    const assay_target *sound;
    void *state;
    const planted_fault *fault;
    int64_t size; /* -1 for any */
} planting;

static const assay_target *load_sound(char *message) {
    Dl_info self;
    char path[ASSAY_TEXT_SIZE];
    const char *slash = dladdr(planted_files, &self) != 0 ? strrchr(self.dli_fname, '/') : NULL;
    snprintf(path, sizeof path, "%.*s/" SOUND_TARGET ".so",
             slash != NULL ? (int)(slash - self.dli_fname) : 1,
             slash != NULL ? self.dli_fname : ".");
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const assay_target *(*entry)(void) =
        library != NULL ? (const assay_target *(*)(void))dlsym(library, "assay_target_entry")
                        : NULL;
    if (entry == NULL) {
        snprintf(message, ASSAY_TEXT_SIZE, "%s", dlerror());
        return NULL;
    }
    return entry();
}

static const planted_fault *find_fault(const char *name, char *message) {
    for (size_t i = 0; planted_files[i] != NULL; i++) {
        for (const planted_fault *fault = planted_files[i]; fault->name != NULL; fault++) {
            if (strcmp(fault->name, name) == 0) {
                return fault;
            }
        }
    }
    snprintf(message, ASSAY_TEXT_SIZE, "there is no fault '%s'; `assay selftest` shows them all",
             name);
    return NULL;
}

static bool read_options(planting *planted, const assay_session *session) {
    char value[64];
    char *end = NULL;
    size_t expected = session->options[0] != '\0';
    size_t understood = 0;
    for (const char *at = session->options; *at != '\0'; at++) {
        expected += *at == ',';
    }
    if (option_find(session->options, "fault", value, sizeof value)) {
        planted->fault = find_fault(value, session->message);
        if (planted->fault == NULL) {
            return false;
        }
        understood++;
    }
    if (option_find(session->options, "size", value, sizeof value)) {
        planted->size = strtoll(value, &end, 10);
        understood += end != value && *end == '\0';
    }
    snprintf(session->message, ASSAY_TEXT_SIZE, "its options are fault=NAME and size=ELEMENTS");
    return understood == expected;
}

static assay_status open_planted(assay_session *session) {
    planting planted = {.sound = load_sound(session->message), .size = -1};
    if (planted.sound == NULL) {
        return ASSAY_UNAVAILABLE;
    }
    if (!read_options(&planted, session)) {
        return ASSAY_REFUSED;
    }
    planting *kept = malloc(sizeof *kept);
    assay_session inner = *session;
    inner.options = "";
    assay_status status = kept != NULL ? planted.sound->open(&inner) : ASSAY_UNAVAILABLE;
    if (status != ASSAY_OK) {
        free(kept);
        return status;
    }
    planted.state = inner.state;
    *kept = planted;
    session->state = kept;
    return ASSAY_OK;
}

static void close_planted(void *state) {
    planting *planted = state;
    planted->sound->close(planted->state);
    free(planted);
}

/* The fault, if it is to spoil this call; else one that replaces nothing. */
static const planted_fault *fault_in(const assay_call *call) {
    static const planted_fault none = {0};
    const planting *planted = call->state;
    const planted_fault *fault = planted->fault != NULL ? planted->fault : &none;
    const assay_tensor *first = call->input_count > 0 ? call->inputs : call->outputs;
    size_t length = strcspn(call->op, ".");
    bool of_family =
        fault->family == NULL || assay_op_is(call, fault->family) ||
        (strlen(fault->family) == length && strncmp(fault->family, call->op, length) == 0);
    return of_family && (planted->size < 0 || assay_element_count(first) == planted->size) ? fault
                                                                                           : &none;
}

static const assay_target *sound_of(const assay_call *call) {
    return ((const planting *)call->state)->sound;
}

static assay_status forward(assay_call *call, planted_callback *faulty,
                            assay_status (*sound)(assay_call *)) {
    planting *planted = call->state;
    call->state = planted->state;
    assay_status status = faulty != NULL ? faulty(planted->sound, call) : sound(call);
    call->state = planted;
    return status;
}

static assay_status supports(assay_call *call) {
    return forward(call, fault_in(call)->supports, sound_of(call)->supports);
}

static assay_status workspace_size(assay_call *call) {
    return forward(call, fault_in(call)->workspace_size, sound_of(call)->workspace_size);
}

static assay_status prepare(assay_call *call) {
    assay_status (*sound)(assay_call *) = sound_of(call)->prepare;
    return sound != NULL ? forward(call, NULL, sound) : ASSAY_OK;
}

static assay_status run(assay_call *call) {
    const planted_fault *fault = fault_in(call);
    return fault->row != NULL ? wide_row_each(call, fault->row)
                              : forward(call, fault->run, sound_of(call)->run);
}

static void release(assay_call *call) {
    planting *planted = call->state;
    call->state = planted->state;
    planted->sound->release(call);
    call->state = planted;
}

bool assay_planted_fault(size_t index, const char *fields[4]) {
    for (size_t i = 0; planted_files[i] != NULL; i++) {
        for (const planted_fault *fault = planted_files[i]; fault->name != NULL; fault++) {
            if (index-- == 0) {
                fields[0] = fault->name;
                fields[1] = fault->fault_class;
                fields[2] = fault->family;
                fields[3] = fault->summary;
                return true;
            }
        }
    }
    return false;
}

const assay_target *assay_target_entry(void) {
    static const assay_target table = {
        .size = sizeof table,
        .abi = ASSAY_ABI,
        .name = TARGET_NAME,
        .memory = TARGET_MEMORY,
        .attributes = "*",
        .open = open_planted,
        .close = close_planted,
        .supports = supports,
        .workspace_size = workspace_size,
        .prepare = prepare,
        .run = run,
        .release = release,
    };
    return &table;
}
