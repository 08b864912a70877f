/* The key `random`: a shape, axes, strides and an offset that follow the seed. */
#include "suites/engines/fold/layout.h"

#include "reference/draws.h"

#include <math.h>

enum { STREAM_LAYOUT = 1 };

/* No machine holds more, and gaps must not make the view overflow. */
static const int64_t most_drawn = INT64_C(1) << 44;

/* Shares up to `most` elements among the axes, very unevenly. */
static void draw_shape(view *input, int64_t most, uint64_t seed) {
    double weights[VIEW_RANK_MAX];
    double total = 0;
    for (int axis = 0; axis < input->rank; axis++) {
        double weight = draw_unit(draws_at(seed, STREAM_LAYOUT, 1 + (uint64_t)axis).word[0]);
        weights[axis] = 0.05 + weight * weight;
        total += weights[axis];
    }
    int bits = 63 - __builtin_clzll((uint64_t)most | 1);
    for (int axis = 0; axis < input->rank; axis++) {
        uint64_t word = draws_at(seed, STREAM_LAYOUT, 1 + (uint64_t)axis).word[1];
        int64_t top = INT64_C(1) << (int)rint(bits * weights[axis] / total);
        int64_t extent = top - (int64_t)draw_below(word, (uint64_t)top / 2);
        input->shape[axis] = extent < most ? extent : most;
        most /= input->shape[axis] > 0 ? input->shape[axis] : 1;
    }
}

/* A random order of the axes, in which one in eight each is broadcast, reversed, stepped or
 * padded. */
static void draw_strides(view *input, uint64_t seed) {
    int left[VIEW_RANK_MAX] = {0, 1, 2, 3, 4, 5, 6, 7};
    int64_t stride = 1;
    for (int count = input->rank; count > 0; count--) {
        draws drawn = draws_at(seed, STREAM_LAYOUT, (uint64_t)count);
        uint64_t pick = draw_below(drawn.word[2], (uint64_t)count);
        int axis = left[pick];
        left[pick] = left[count - 1];
        uint64_t twist = draw_below(drawn.word[3], 8);
        stride = twist == 0 && stride < 8 ? stride * 2 : stride;
        input->strides[axis] = twist == 1 ? 0 : twist == 2 ? -stride : stride;
        stride = twist == 1
                     ? stride
                     : stride * (input->shape[axis] + (input->shape[axis] == 0)) + (twist == 3);
    }
}

void layout_draw(test_case *subject, uint64_t seed, bool one_axis) {
    if (!case_has(subject, "random")) {
        return;
    }
    draws drawn = draws_at(seed, STREAM_LAYOUT, 0);
    int rank = 2 + (int)draw_below(drawn.word[0], drawn.word[0] % 2 == 0 ? 3 : VIEW_RANK_MAX - 1);
    layout form = {.input = {.type = subject->type, .rank = rank}};
    int64_t most = case_count(subject, "size");
    draw_shape(&form.input, most < most_drawn ? most : most_drawn, seed);
    draw_strides(&form.input, seed);
    uint64_t chosen =
        one_axis ? UINT64_C(1) << draw_below(drawn.word[1], (uint64_t)rank + 1) : drawn.word[1];
    for (int axis = 0; axis < rank; axis++) {
        form.reduced[axis] = chosen >> axis & 1;
    }
    case_unset(subject, "random");
    case_set(subject, "offset", "%d", drawn.word[2] % 2 == 0 ? 0 : (int)(drawn.word[3] % 16));
    case_set_shape(subject, "strides", rank, form.input.strides);
    layout_write(subject, &form);
}
