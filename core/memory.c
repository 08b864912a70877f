#include "core/memory.h"

#include <stdio.h>
#include <stdlib.h>

static void *required(void *block) {
    if (block == NULL) {
        fputs("assay: out of memory\n", stderr);
        abort();
    }
    return block;
}

void *memory_array(size_t count, size_t size) {
    return required(calloc(count > 0 ? count : 1, size));
}

void *memory_resize(void *array, size_t count, size_t size) {
    return required(reallocarray(array, count > 0 ? count : 1, size));
}

void *memory_grow(void *array, size_t count, size_t size) {
    int full = (count & (count - 1)) == 0;
    return full ? memory_resize(array, 2 * count, size) : array;
}
