#include "core/view.h"

static const int64_t byte_limit = INT64_C(1) << 62;

static int64_t saturating_product(int64_t left, int64_t right) {
    int64_t product = 0;
    bool large = __builtin_mul_overflow(left, right, &product) || product > byte_limit ||
                 product < -byte_limit;
    return large ? byte_limit : product;
}

view view_dense(const dtype *type, int rank, const int64_t *shape) {
    view tensor = {.type = type, .rank = rank};
    int64_t stride = 1;
    for (int axis = rank - 1; axis >= 0; axis--) {
        tensor.shape[axis] = shape[axis];
        tensor.strides[axis] = stride;
        stride = saturating_product(stride, shape[axis] > 0 ? shape[axis] : 1);
    }
    return tensor;
}

view view_vector(const dtype *type, int64_t count) {
    return view_dense(type, 1, &count);
}

bool view_fits(const view *tensor) {
    int64_t size = (int64_t)tensor->type->size;
    int64_t bytes = size;
    int64_t reach = saturating_product(tensor->misalignment, size);
    for (int axis = 0; axis < tensor->rank && reach < byte_limit; axis++) {
        int64_t extent = tensor->shape[axis] > 0 ? tensor->shape[axis] : 1;
        int64_t step = saturating_product(tensor->strides[axis], size);
        bytes = saturating_product(bytes, extent);
        reach += saturating_product(step < 0 ? -step : step, extent - 1);
    }
    return bytes < byte_limit && reach < byte_limit;
}

int64_t view_count(const view *tensor) {
    int64_t count = 1;
    for (int axis = 0; axis < tensor->rank; axis++) {
        count *= tensor->shape[axis];
    }
    return count;
}

int64_t view_span(const view *tensor) {
    if (view_count(tensor) == 0) {
        return 0;
    }
    int64_t span = 1;
    for (int axis = 0; axis < tensor->rank; axis++) {
        int64_t reach = tensor->strides[axis] * (tensor->shape[axis] - 1);
        span += reach < 0 ? -reach : reach;
    }
    return span;
}

int64_t view_position(const view *tensor, int64_t logical) {
    int64_t position = 0;
    for (int axis = tensor->rank - 1; axis >= 0; axis--) {
        int64_t extent = tensor->shape[axis];
        if (extent == 0) {
            return 0;
        }
        int64_t index = logical % extent;
        logical /= extent;
        position +=
            tensor->strides[axis] * (tensor->strides[axis] < 0 ? index - extent + 1 : index);
    }
    return position;
}

bool view_is_dense(const view *tensor) {
    if (view_count(tensor) == 0) {
        return true;
    }
    int64_t stride = 1;
    for (int axis = tensor->rank - 1; axis >= 0; axis--) {
        if (tensor->shape[axis] != 1 && tensor->strides[axis] != stride) {
            return false;
        }
        stride *= tensor->shape[axis];
    }
    return true;
}
