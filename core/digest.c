#include "core/digest.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

uint64_t digest_bytes(uint64_t previous, const void *bytes, size_t count) {
    return XXH3_64bits_withSeed(bytes, count, previous);
}

uint64_t digest_text(uint64_t previous, const char *source) {
    return digest_bytes(previous, source, strlen(source));
}

const char *digest_format(uint64_t digest, char buffer[DIGEST_TEXT_SIZE]) {
    snprintf(buffer, DIGEST_TEXT_SIZE, "%016" PRIx64, digest);
    return buffer;
}
