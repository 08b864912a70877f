#include "reference/walk.h"

#include "reference/wide_vectors.h"

enum { LONG_RUN = 32 };

WIDE_VECTORS static void step_far(int64_t position, int64_t stride, int count, int64_t *positions) {
#pragma omp simd linear(position : stride)
    for (int i = 0; i < count; i++) {
        positions[i] = position;
        position += stride;
    }
}

static inline int64_t step_along(int64_t position, int64_t stride, int count, int64_t *positions) {
    if (count >= LONG_RUN) {
        step_far(position, stride, count, positions);
    }
    for (int i = 0; count < LONG_RUN && i < count; i++) {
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

/* In a matrix, each position is one stride past the one above it. */
static void walk_narrow_matrix(const view *tensor, int64_t first, int count, int64_t *positions) {
    int width = (int)tensor->shape[1];
    int64_t stride = tensor->strides[0];
    walk_axes(tensor, first, width, positions);
    for (; width < count; width *= 2, stride *= 2) {
        int more = width < count - width ? width : count - width;
#pragma omp simd
        for (int i = 0; i < more; i++) {
            positions[width + i] = positions[i] + stride;
        }
    }
}

void walk_positions(const view *tensor, int64_t first, int count, int64_t *positions) {
    if (tensor->rank > 1 && count > 0) {
        bool narrow = tensor->rank == 2 && tensor->shape[1] < LONG_RUN && tensor->shape[1] < count;
        (narrow ? walk_narrow_matrix : walk_axes)(tensor, first, count, positions);
        return;
    }
    int64_t stride = tensor->rank == 1 ? tensor->strides[0] : 0;
    int64_t start = stride < 0 ? first - tensor->shape[0] + 1 : first;
    step_along(start * stride, stride, count, positions);
}
