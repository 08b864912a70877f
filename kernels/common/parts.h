/* A bundled target is a set of parts, one for each family. A part is an assay_target of its own,
 * named after its family, with its own attributes, state and callbacks:
 *
 *     TARGET_PART(reduce) = {.name = "reduce", .attributes = "init", .supports = ..., .run = ...};
 *
 * The first part that has a version gives the target's; with none, it is assay's own. */
#ifndef KERNELS_COMMON_PARTS_H
#define KERNELS_COMMON_PARTS_H

#include <assay/target.h>

#ifdef __cplusplus
#define TARGET_PART(family) extern "C" const assay_target part_##family
#else
#define TARGET_PART(family) const assay_target part_##family

/* Made by the build. Ends in NULL. */
extern const assay_target *const parts[];
#endif

/* "sum" for "reduce.sum". */
static inline const char *operation_of(const assay_call *call) {
    return strchr(call->op, '.') + 1;
}

/* The first value of an integer attribute. */
static inline int64_t attribute_integer(const assay_call *call, const char *name,
                                        int64_t fallback) {
    const assay_attribute *found = assay_attribute_find(call, name);
    return found != NULL && found->count > 0 ? *(const int64_t *)found->value : fallback;
}

static inline double attribute_real(const assay_call *call, const char *name, double fallback) {
    const assay_attribute *found = assay_attribute_find(call, name);
    return found != NULL && found->count > 0 ? *(const double *)found->value : fallback;
}

static inline const char *attribute_text(const assay_call *call, const char *name,
                                         const char *fallback) {
    const assay_attribute *found = assay_attribute_find(call, name);
    return found != NULL ? (const char *)found->value : fallback;
}

/* Copies the value of `key` from "key=value,key=value" to `value`. Returns 0 if it is absent. */
static inline int option_find(const char *options, const char *key, char *value, size_t size) {
    size_t key_length = strlen(key);
    while (*options != '\0') {
        size_t length = strcspn(options, ",");
        if (strncmp(options, key, key_length) == 0 && options[key_length] == '=') {
            snprintf(value, size, "%.*s", (int)(length - key_length - 1), options + key_length + 1);
            return 1;
        }
        options += length + (options[length] == ',');
    }
    return 0;
}

#endif
