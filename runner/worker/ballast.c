#include "runner/worker/ballast.h"

#include "core/digest.h"
#include "core/memory.h"

#include <assay/target.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { WORDS = BALLAST_PIECE / sizeof(uint64_t), HOST_PIECES = 4 };

static const size_t room_for_cases = (size_t)6 << 30;

size_t ballast_size_for(const device *place) {
    size_t usable = place->facts.usable_bytes;
    if (place->kind == ASSAY_HOST) {
        return (size_t)HOST_PIECES * BALLAST_PIECE;
    }
    return usable > 2 * room_for_cases ? usable - room_for_cases : usable / 2;
}

/* Seeds 2n and 2n + 1 give opposite words, so two passes try each bit in both states. */
static uint64_t word_at(uint64_t seed, size_t index) {
    return digest_bytes(seed / 2, &index, sizeof index) ^ (0 - seed % 2);
}

static bool device_failed(const device *place, verdict *judged) {
    return verdict_fail(judged, &(finding){.kind = "device-error"}, "%s", place->error);
}

bool ballast_fill(ballast *held, device *place, size_t bytes, uint64_t seed, verdict *judged) {
    for (void *piece; (held->count + 1) * BALLAST_PIECE <= bytes &&
                      (piece = place->allocate(place, BALLAST_PIECE)) != NULL;) {
        held->pieces = memory_grow(held->pieces, held->count, sizeof piece);
        held->pieces[held->count++] = piece;
    }
    if (2 * held->count * BALLAST_PIECE < bytes || held->count == 0) {
        return verdict_error(judged, "only %zu of the %zu MiB to soak are free",
                             held->count * BALLAST_PIECE >> 20, bytes >> 20);
    }
    uint64_t *words = memory_array(WORDS, sizeof *words);
    for (size_t i = 0; i < WORDS; i++) {
        words[i] = word_at(seed, i);
    }
    held->seed = seed;
    bool written = place->upload(place, held->pieces[0], words, BALLAST_PIECE);
    free(words);
    for (size_t i = 1; written && i < held->count; i++) {
        written = place->copy(place, held->pieces[i], held->pieces[0], BALLAST_PIECE);
    }
    return (written && place->wait(place)) || device_failed(place, judged);
}

static bool report_word(const ballast *held, size_t piece, size_t index, uint64_t got,
                        verdict *judged) {
    uint64_t want = word_at(held->seed, index);
    char shown[2][24];
    snprintf(shown[0], sizeof shown[0], "0x%016" PRIx64, got);
    snprintf(shown[1], sizeof shown[1], "0x%016" PRIx64, want);
    return verdict_fail(
        judged, &(finding){.kind = "changed-bit", .got = shown[0], .want = shown[1]},
        "bit %d of the 64-bit word at %p changed, %zu bytes into the soaked memory",
        __builtin_ctzll(got ^ want), (void *)((uint64_t *)held->pieces[piece] + index),
        piece * BALLAST_PIECE + index * sizeof got);
}

static bool compare_piece(const ballast *held, device *place, size_t piece, verdict *judged) {
    uint64_t *words = memory_array(WORDS, sizeof *words);
    bool sound = place->download(place, words, held->pieces[piece], BALLAST_PIECE) ||
                 device_failed(place, judged);
    for (size_t i = 0; sound && i < WORDS; i++) {
        sound = words[i] == word_at(held->seed, i) || report_word(held, piece, i, words[i], judged);
    }
    free(words);
    return sound;
}

/* The first piece is compared on the host, and then lends the others its checksum. */
bool ballast_verify(const ballast *held, device *place, verdict *judged) {
    uint64_t wanted = 0;
    uint64_t *sum = place->staging != NULL ? place->staging : &(uint64_t){0};
    bool sound = held->count == 0 || compare_piece(held, place, 0, judged);
    for (size_t i = 0; sound && i < held->count; i++) {
        sound =
            (device_checksum(place, held->pieces[i], BALLAST_PIECE, sum) && place->wait(place)) ||
            device_failed(place, judged);
        wanted = i == 0 ? *sum : wanted;
        if (sound && *sum != wanted) {
            sound = compare_piece(held, place, i, judged) &&
                    verdict_fail(judged, &(finding){.kind = "changed-bit"},
                                 "the %d bytes at %p read wrong once, and then right",
                                 BALLAST_PIECE, held->pieces[i]);
        }
    }
    verdict_metric(judged, "bytes", (double)held->count * BALLAST_PIECE);
    return sound;
}

void ballast_free(ballast *held, device *place) {
    for (size_t i = 0; i < held->count; i++) {
        place->release(place, held->pieces[i]);
    }
    free(held->pieces);
    *held = (ballast){0};
}
