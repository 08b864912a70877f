#include "runner/worker/guarded.h"

#include <string.h>

enum { LARGEST_KEPT = 80 << 20 };

bool guarded_allocate(guarded *buffer, device *place, size_t size, size_t misalignment,
                      bool guards) {
    size_t guard = guards ? GUARD_BYTES : 0;
    size_t needed = size + misalignment + 2 * guard;
    if (buffer->block == NULL || buffer->capacity < needed) {
        guarded_release(buffer, place, true);
        buffer->block = place->allocate(place, needed);
        if (buffer->block == NULL) {
            return false;
        }
        buffer->capacity = needed;
    }
    buffer->guard = guard;
    buffer->storage = buffer->block + guard + misalignment;
    buffer->size = size;
    return true;
}

bool guarded_arm(const guarded *buffer, device *place) {
    size_t guard = buffer->guard;
    return guard == 0 ||
           (place->paint(place, buffer->storage - guard, guard, &buffer->surround) &&
            place->paint(place, buffer->storage + buffer->size, guard, &buffer->surround));
}

/* A band that starts right and repeats itself is right throughout. */
static bool is_intact(const guarded *buffer, const unsigned char *band, uintptr_t address) {
    for (size_t i = 0; i < PATTERN_SIZE; i++) {
        if (band[i] != buffer->surround.bytes[(address + i) % PATTERN_SIZE]) {
            return false;
        }
    }
    return memcmp(band, band + PATTERN_SIZE, GUARD_BYTES - PATTERN_SIZE) == 0;
}

bool guarded_inspect(const guarded *buffer, device *place, ptrdiff_t *breach) {
    unsigned char before[GUARD_BYTES];
    unsigned char after[GUARD_BYTES];
    uintptr_t first = (uintptr_t)buffer->storage;
    *breach = PTRDIFF_MAX;
    if (buffer->guard == 0 || buffer->storage == NULL) {
        return true;
    }
    if (!place->download(place, before, buffer->storage - GUARD_BYTES, GUARD_BYTES) ||
        !place->download(place, after, buffer->storage + buffer->size, GUARD_BYTES)) {
        return false;
    }
    bool intact =
        is_intact(buffer, before, first) && is_intact(buffer, after, first + buffer->size);
    const unsigned char *expected = buffer->surround.bytes;
    for (size_t i = 0; !intact && i < GUARD_BYTES && *breach == PTRDIFF_MAX; i++) {
        if (after[i] != expected[(first + buffer->size + i) % PATTERN_SIZE]) {
            *breach = (ptrdiff_t)(buffer->size + i);
        } else if (before[GUARD_BYTES - 1 - i] != expected[(first - 1 - i) % PATTERN_SIZE]) {
            *breach = -1 - (ptrdiff_t)i;
        }
    }
    return true;
}

void guarded_release(guarded *buffer, device *place, bool all) {
    if (buffer->block != NULL && (all || buffer->guard == 0 || buffer->capacity > LARGEST_KEPT)) {
        place->release(place, buffer->block);
        buffer->block = NULL;
        buffer->capacity = 0;
    }
    buffer->storage = NULL;
    buffer->size = 0;
}
