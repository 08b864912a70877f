#include "runner/worker/fault_list.h"

#include "core/fields.h"
#include "core/memory.h"

#include <dlfcn.h>

/* What kernels/planted/wrapper.c exports. It is no part of the plugin ABI. */
typedef bool fault_describer(size_t index, const char *fields[4]);

json_t *fault_list_of(const char *path) {
    static const char *const names[] = {"fault", "class", "family", "summary"};
    json_t *faults = json_array();
    void *library = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
    if (library == NULL) {
        return faults;
    }
    fault_describer *describe = (fault_describer *)dlsym(library, "assay_planted_fault");
    const char *fields[COUNT_OF(names)];
    for (size_t index = 0; describe != NULL && describe(index, fields); index++) {
        json_t *fault = json_object();
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            field_set_text(fault, names[i], fields[i]);
        }
        json_array_append_new(faults, fault);
    }
    dlclose(library);
    return faults;
}
