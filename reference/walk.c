#include "reference/walk.h"

static int64_t step_along(int64_t position, int64_t stride, int count, int64_t *positions) {
#pragma omp simd
    for (int i = 0; i < count; i++) {
        positions[i] = position + i * stride;
    }
    return position + count * stride;
}

static void walk_axes(const view *tensor, int64_t first, int count, int64_t *positions) {
    int last = tensor->rank - 1;
    int64_t position = view_position(tensor, first);
    int64_t index[VIEW_RANK_MAX];
    for (int axis = last; axis >= 0; axis--) {
        index[axis] = first % tensor->shape[axis];
        first /= tensor->shape[axis];
    }
    for (int done = 0; done < count;) {
        int64_t left = tensor->shape[last] - index[last];
        int run = left < count - done ? (int)left : count - done;
        position = step_along(position, tensor->strides[last], run, positions + done);
        index[last] += run;
        done += run;
        for (int axis = last; axis > 0 && index[axis] == tensor->shape[axis]; axis--) {
            position += tensor->strides[axis - 1] - tensor->strides[axis] * tensor->shape[axis];
            index[axis] = 0;
            index[axis - 1]++;
        }
    }
}

void walk_positions(const view *tensor, int64_t first, int count, int64_t *positions) {
    if (tensor->rank > 1 && count > 0) {
        walk_axes(tensor, first, count, positions);
        return;
    }
    int64_t stride = tensor->rank == 1 ? tensor->strides[0] : 0;
    int64_t start = stride < 0 ? first - tensor->shape[0] + 1 : first;
    step_along(start * stride, stride, count, positions);
}
