#include "suites/families/matmul/drawing.h"
#include "suites/dice.h"

#include "core/clock.h"
#include "core/memory.h"
#include "core/text.h"
#include "suites/families/matmul/check.h"
#include "suites/families/matmul/product.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE_MOST = 512, DEPTH_MOST = 1 << 16, OPERAND_MOST = 1 << 18, OUTPUTS_MOST = 1 << 14 };

/* A target that compiles a kernel for each shape would otherwise take many minutes. */
static const double slice_seconds = 2;
static const double slice_seconds_a_shape = 2e-3;

static int64_t least_of(int64_t first, int64_t second, int64_t third) {
    int64_t least = first < second ? first : second;
    return least < third ? least : third;
}

/* Libraries split a long k among blocks when the outputs are few, and a split goes wrong at its
 * remainder. So this is a long k, a grain or two from a multiple of a power of two. */
static int64_t draw_split_depth(dice *rolls, int64_t most) {
    int64_t least = most >> (1 + dice_below(rolls, 4));
    int64_t tile = INT64_C(32) << dice_below(rolls, 7);
    int64_t k = (least + dice_below(rolls, least)) / tile * tile;
    static const int64_t steps[] = {-1, 1, 1, 2};
    k += steps[dice_below(rolls, COUNT_OF(steps))] * rolls->grain;
    return k > 0 ? k : rolls->grain;
}

static void draw_extents(test_case *subject, dice *rolls) {
    int64_t room = rolls->room;
    int64_t products = rolls->on_gpu ? INT64_MAX : room << 18;
    int64_t batch = dice_chance(rolls, 0.15) ? dice_count(rolls, 64) : 0;
    if (batch > 0) {
        case_set(subject, "batch", "%" PRId64, batch);
        dice_word(rolls, subject, "broadcast", "none none none none a b");
        case_set(subject, "batch_gap", "%" PRId64, dice_offset(rolls) * rolls->grain);
    }
    batch += batch == 0;
    int64_t k = dice_chance(rolls, rolls->on_gpu ? 0.4 : 0.1)
                    ? draw_split_depth(rolls, DEPTH_MOST / batch)
                    : dice_extent(rolls, DEPTH_MOST / batch);
    /* Even the longest k must meet sides that are aligned enough for the fast kernels. */
    int64_t fitting = OPERAND_MOST * room / batch / k;
    int64_t side = least_of(SIDE_MOST * room, fitting > 16 ? fitting : 16, products / batch / k);
    int64_t one = dice_extent(rolls, side);
    int64_t other = dice_extent(
        rolls, least_of(side, OUTPUTS_MOST * room / batch / one, products / batch / k / one));
    bool swapped = dice_chance(rolls, 0.5);
    case_set(subject, "m", "%" PRId64, swapped ? other : one);
    case_set(subject, "n", "%" PRId64, swapped ? one : other);
    case_set(subject, "k", "%" PRId64, k);
}

static void draw_layouts(test_case *subject, dice *rolls) {
    bool padded = dice_chance(rolls, 0.25);
    bool shifted = dice_chance(rolls, 0.25);
    /* Most libraries take 8-bit operands only with k along their runs. */
    bool along_k = subject->type->size == 1 && dice_chance(rolls, 0.75);
    for (matrix_name which = MATRIX_A; which < MATRIX_COUNT; which++) {
        const matrix_keys *keys = &keys_of_matrix[which];
        dice_word(rolls, subject, keys->layout,
                  which == MATRIX_OUT ? "row row row col"
                  : !along_k          ? "row col"
                  : which == MATRIX_A ? "row"
                                      : "col");
        if (padded && dice_chance(rolls, 0.6)) {
            case_set(subject, keys->pitch, "%" PRId64,
                     product_least_pitch(subject, which) + dice_count(rolls, 8) * rolls->grain);
        }
        if (shifted && dice_chance(rolls, 0.4)) {
            case_set(subject, keys->offset, "%" PRId64, dice_count(rolls, 32));
        }
    }
}

void product_draw(test_case *subject, dice *rolls) {
    const dtype *type = subject->type;
    draw_extents(subject, rolls);
    draw_layouts(subject, rolls);
    if (dtype_is_fp8(type)) {
        dice_word(rolls, subject, "b_dtype", "e4m3 e4m3 e5m2");
        dice_word(rolls, subject, "out_dtype", "f32 f32 bf16 f16");
        dice_word(rolls, subject, "scales", "tensor " SCALING_NAMES);
    } else if (type->size == 2 && dice_chance(rolls, 0.5)) {
        case_set(subject, "out_dtype", "f32");
    }
    if (dice_chance(rolls, 0.2)) {
        bool whole = dtype_is_integer(type);
        dice_word(rolls, subject, "alpha", whole ? "1 -1 2" : "1 -1 2 0.5");
        dice_word(rolls, subject, "beta", whole ? "0 1 1 -2" : "0 1 1 -0.5");
    }
    if (!dtype_is_integer(type) && dice_chance(rolls, 0.1)) {
        case_set(subject, "data", "sparse");
    }
}

/* Adds what one drawn product showed to its slice's verdict. False if the slice must end. */
static bool add_to_slice(verdict *slice, const test_case *drawn, const verdict *own) {
    const case_result *result = &own->result;
    bool goes_on = result->status != RESULT_ERROR;
    char *row = result->status == RESULT_PASS ? NULL : case_row(drawn);
    if (!goes_on) {
        verdict_error(slice, "in %s: %s", row, result->reason);
    }
    for (size_t i = 0; i < result->finding_count; i++) {
        finding found = result->findings[i];
        found.input = row;
        verdict_fail(slice, &found, "%s", found.message);
        goes_on = goes_on && text_has_word(PRODUCT_VALUE_KINDS, found.kind);
    }
    verdict_compared(slice, own->compared);
    free(row);
    return goes_on;
}

void product_check_drawn(const test_case *slice, trial *run) {
    verdict *judged = run->verdict;
    uint64_t seed = run->seed;
    int64_t shapes = case_count(slice, "shapes");
    double deadline = clock_seconds() + slice_seconds + slice_seconds_a_shape * (double)shapes;
    int64_t number = 0;
    int64_t checked = 0;
    int64_t failed = 0;
    char *refusal = NULL;
    run->brief = true;
    for (bool goes_on = true; goes_on && number < shapes && clock_seconds() < deadline; number++) {
        test_case drawn = {.family = slice->family, .type = slice->type};
        memcpy(drawn.op, slice->op, sizeof drawn.op);
        dice rolls = dice_for(seed, (uint64_t)number, run->on_gpu);
        product_draw(&drawn, &rolls);
        verdict own = {0};
        if (drawn.family->settle(&drawn, &(problem){0}) == CASE_SETTLED) {
            run->verdict = &own;
            run->seed = seed + (uint64_t)number;
            product_check(&drawn, run);
            run->free_scratch(run);
            goes_on = add_to_slice(judged, &drawn, &own);
        }
        refusal = refusal != NULL ? refusal : text_copy(own.result.reason);
        checked += own.compared > 0 || result_failed(&own.result);
        failed += result_failed(&own.result);
        verdict_free(&own);
        case_free(&drawn);
    }
    run->verdict = judged;
    run->seed = seed;
    if (checked == 0) {
        verdict_skip(judged, "%s", refusal != NULL ? refusal : "no shape was drawn");
    } else {
        verdict_note(judged, "shapes", "%" PRId64 " failed of %" PRId64 " that the target took%s",
                     failed, checked, number < shapes ? "; the rest were not tried" : "");
    }
    free(refusal);
}
