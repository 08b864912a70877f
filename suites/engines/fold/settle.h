/* What settling, costing, drawing and shrinking a case have in common in reduce and argmax. */
#ifndef SUITES_ENGINES_FOLD_SETTLE_H
#define SUITES_ENGINES_FOLD_SETTLE_H

#include "suites/engines/fold/case.h"
#include "suites/engines/fold/kinds.h"
#include "suites/judge.h"

/* The keys that both families have: those that lead the id, and those that end it. */
// clang-format off
#define FOLD_FORM_KEYS \
    {"size", KEY_COUNT, NULL, NULL, "the length of a vector"}, \
    {"shape", KEY_SHAPE, NULL, LAYOUT_SCALAR, "the extents of a tensor, such as 72x53x97, or scalar"}, \
    {"random", KEY_COUNT, NULL, NULL, "numbers a seeded shape, axes and strides of up to `size` elements"}, \
    {"dense", KEY_FLAG, "false", NULL, "the seeded shape is row-major, of rank 2 to 5 and over half of `size`"}, \
    {"axes", KEY_TEXT, "all", NULL, "the axes to reduce, such as 1, -1, 0+2 or none"}, \
    {"keepdims", KEY_FLAG, "false", NULL, "reduced axes stay in the output with extent 1"}, \
    {"layout", KEY_WORD, "row", LAYOUT_NAMES, "how the input lies in memory"}, \
    {"strides", KEY_TEXT, NULL, NULL, "a layout spelled out in elements, such as 12x-1"}, \
    {"offset", KEY_COUNT, "0", NULL, "elements from an aligned address to the input"}
#define FOLD_DATA_KEYS \
    {"data", KEY_WORD, "exact", KIND_NAMES, "the kind of generated input"}, \
    {"passes", KEY_COUNT, "4", NULL, "the most extra calls with elements planted at edges"}, \
    JUDGE_ONCE_KEY, \
    {"values", KEY_DATA, NULL, NULL, "the input, in logical row-major order"}, \
    {"expect", KEY_EXPECT, NULL, NULL, "the output, in logical row-major order"}
// clang-format on

/* Settles the shared keys, all but `expect`. */
settlement fold_settle(test_case *subject, bool one_axis, problem *why);

/* Settles `expect`, which must be set, and holds it against the reference. */
bool fold_settle_expect(test_case *subject, const fold_case *check, problem *why);

double fold_cost(const test_case *subject);

/* As family.draw. */
void fold_draw(test_case *subject, dice *rolls, bool one_axis);

/* As family.shrink. `options` are the family's own keys that a simpler case may do without,
 * ending in NULL. */
bool fold_shrink(test_case *copy, uint64_t seed, int attempt, fold_op op, bool one_axis,
                 const char *const *options);

#endif
