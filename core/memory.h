/* Allocation for bookkeeping. These never return NULL: without memory for a name or a list nothing
 * useful can be reported, so they abort. Memory that grows with a case comes from trial_scratch. */
#ifndef CORE_MEMORY_H
#define CORE_MEMORY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed. Release with free. */
__attribute__((returns_nonnull)) void *memory_array(size_t count, size_t size);

__attribute__((returns_nonnull)) void *memory_resize(void *array, size_t count, size_t size);

/* Makes room for one more item in an array that holds `count` and was only ever grown by this
 * function, starting from NULL. The capacity is implied by the count. */
__attribute__((returns_nonnull)) void *memory_grow(void *array, size_t count, size_t size);

#endif
