#include "suites/dice.h"

#include "core/memory.h"
#include "reference/draws.h"

#include <string.h>

static uint64_t roll(dice *rolls) {
    return draws_at(rolls->seed, rolls->number, rolls->rolled++).word[0];
}

int64_t dice_below(dice *rolls, int64_t bound) {
    return (int64_t)draw_below(roll(rolls), (uint64_t)bound);
}

bool dice_chance(dice *rolls, double share) {
    return draw_unit(roll(rolls)) < share;
}

dice dice_for(uint64_t seed, uint64_t number, bool on_gpu) {
    static const int64_t grains[] = {1, 1, 1, 1, 1, 1, 2, 4, 8, 8, 8, 8, 8, 16, 16, 64};
    dice rolls = {.seed = seed, .number = number, .on_gpu = on_gpu};
    rolls.grain = grains[dice_below(&rolls, COUNT_OF(grains))];
    rolls.room = dice_chance(&rolls, 1.0 / 32) ? 32 : 1;
    return rolls;
}

/* Whole numbers only, so that every machine draws the same. */
int64_t dice_count(dice *rolls, int64_t most) {
    int64_t binades = 64 - __builtin_clzll((uint64_t)most | 1);
    int64_t count = 1;
    do {
        int64_t binade = dice_below(rolls, binades);
        count = (INT64_C(1) << binade) + dice_below(rolls, INT64_C(1) << binade);
        if (dice_chance(rolls, 0.4)) {
            int64_t tile = INT64_C(1) << dice_below(rolls, binade + 1);
            count = count / tile * tile + dice_below(rolls, 3) - 1;
        }
    } while (most > 0 && (count < 1 || count > most));
    return most > 0 ? count : 1;
}

int64_t dice_extent(dice *rolls, int64_t most) {
    int64_t grain = most >= rolls->grain ? rolls->grain : 1;
    return grain * dice_count(rolls, most / grain);
}

void dice_shape(dice *rolls, int rank, int64_t most, int64_t *shape) {
    for (int axis = 0; axis < rank; axis++) {
        int64_t extent = dice_extent(rolls, most);
        int64_t place = dice_below(rolls, axis + 1);
        shape[axis] = place < axis ? shape[place] : extent;
        shape[place] = extent;
        most /= extent;
    }
}

int64_t dice_offset(dice *rolls) {
    return dice_chance(rolls, 0.125) ? dice_count(rolls, 32) : 0;
}

void dice_word(dice *rolls, test_case *subject, const char *key, const char *words) {
    int64_t count = 1;
    for (const char *at = words; *at != '\0'; at++) {
        count += *at == ' ';
    }
    for (int64_t skipped = dice_below(rolls, count); skipped > 0; skipped--) {
        words += strcspn(words, " ") + 1;
    }
    case_set(subject, key, "%.*s", (int)strcspn(words, " "), words);
}
