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

static bool has_bands(const guarded *buffer) {
    return buffer->guard > 0 && buffer->storage != NULL;
}

bool guarded_fetch(const guarded *buffer, device *place, void *bands) {
    return !has_bands(buffer) ||
           (place->copy(place, bands, buffer->storage - GUARD_BYTES, GUARD_BYTES) &&
            place->copy(place, (char *)bands + GUARD_BYTES, buffer->storage + buffer->size,
                        GUARD_BYTES));
}

ptrdiff_t guarded_breach(const guarded *buffer, const void *bands) {
    const unsigned char *before = bands;
    const unsigned char *after = before + GUARD_BYTES;
    const unsigned char *expected = buffer->surround.bytes;
    uintptr_t first = (uintptr_t)buffer->storage;
    bool intact = !has_bands(buffer) || (is_intact(buffer, before, first) &&
                                         is_intact(buffer, after, first + buffer->size));
    for (size_t i = 0; !intact && i < GUARD_BYTES; i++) {
        if (after[i] != expected[(first + buffer->size + i) % PATTERN_SIZE]) {
            return (ptrdiff_t)(buffer->size + i);
        }
        if (before[GUARD_BYTES - 1 - i] != expected[(first - 1 - i) % PATTERN_SIZE]) {
            return -1 - (ptrdiff_t)i;
        }
    }
    return PTRDIFF_MAX;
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
