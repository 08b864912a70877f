/* Drives a fuzzer without libFuzzer: each seed file, then a fixed series of mutants of it.
 *
 * Usage: PROGRAM MUTANTS FILE... */
#include "reference/draws.h"
#include "tests/fuzz/reader.h"

#include <string.h>

enum { SIZE_MOST = 1 << 14, SPAN_MOST = 24, EDITS_MOST = 3 };

typedef struct mutant {
    uint8_t bytes[SIZE_MOST + EDITS_MOST * SPAN_MOST];
    size_t size;
} mutant;

/* Replaces `removed` bytes at `place` with `added` others. */
static void splice(mutant *input, size_t place, size_t removed, const void *bytes, size_t added) {
    uint8_t copy[SPAN_MOST];
    memcpy(copy, bytes, added);
    memmove(input->bytes + place + added, input->bytes + place + removed,
            input->size - place - removed);
    memcpy(input->bytes + place, copy, added);
    input->size = input->size - removed + added;
}

static size_t span_from(const mutant *input, size_t place, uint64_t word) {
    size_t room = input->size - place;
    return draw_below(word, 1 + (room < SPAN_MOST ? room : SPAN_MOST));
}

static void edit(mutant *input, draws drawn) {
    static const char *const tokens[] = {
        "-", "0", "9", "2^63", "1e999", "0x", "nan", "i", "x",  "*",    "&",
        "[", "]", "{", "}",    ",",     ":",  "\"",  "#", "\n", "null", "\xff",
    };
    size_t place = draw_below(drawn.word[0], input->size + 1);
    size_t other = draw_below(drawn.word[1], input->size + 1);
    const char *token = tokens[drawn.word[1] % (sizeof tokens / sizeof *tokens)];
    uint8_t byte = (uint8_t)drawn.word[2];
    switch (drawn.word[3] % 4) {
    case 0:
        splice(input, place, span_from(input, place, drawn.word[2]), "", 0);
        break;
    case 1:
        splice(input, place, 0, input->bytes + other, span_from(input, other, drawn.word[2]));
        break;
    case 2:
        splice(input, place, place < input->size && byte % 2 == 0, token, strlen(token));
        break;
    default:
        splice(input, place, place < input->size, &byte, 1);
    }
}

static void try_seed(const char *path, uint64_t mutants) {
    mutant seed;
    FILE *file = fopen(path, "rb");
    require(file != NULL, "a seed opens", path);
    seed.size = fread(seed.bytes, 1, SIZE_MOST, file);
    fclose(file);
    fprintf(stderr, "%s\n", path);
    LLVMFuzzerTestOneInput(seed.bytes, seed.size);
    for (uint64_t number = 0; number < mutants; number++) {
        mutant input = seed;
        for (uint64_t step = 0; step <= number % EDITS_MOST; step++) {
            edit(&input, draws_at(seed.size, step, number));
        }
        LLVMFuzzerTestOneInput(input.bytes, input.size);
    }
}

int main(int count, char **arguments) {
    require(count > 2, "there are seeds", "give MUTANTS FILE...");
    for (int i = 2; i < count; i++) {
        try_seed(arguments[i], strtoull(arguments[1], NULL, 10));
    }
    return 0;
}
