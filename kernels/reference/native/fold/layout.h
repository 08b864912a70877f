/* A reduction's tensors as the fewest axes that describe them. Plain C, with no CUDA. */
#ifndef KERNELS_REFERENCE_NATIVE_FOLD_LAYOUT_H
#define KERNELS_REFERENCE_NATIVE_FOLD_LAYOUT_H

#include <assay/target.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Tensors have up to eight dimensions, and each of two passes may add one. */
enum { FOLD_TENSOR_RANK_MAX = 8, FOLD_RANK_MAX = FOLD_TENSOR_RANK_MAX + 2 };

/* Where an element is, or how far one step along an axis moves it. */
typedef struct fold_place {
    int64_t source;      /* in the input, in elements */
    int64_t destination; /* in the output, in elements */
    int64_t index;       /* in the numbering that argmax reports */
} fold_place;

typedef struct fold_axis {
    int64_t extent;
    fold_place step;
    bool reduced;
} fold_axis;

typedef struct fold_layout {
    int rank;
    /* By rising input stride, broadcast axes last. None has extent 1. Only an axis that numbers
     * its elements can have a negative input stride. */
    fold_axis axes[FOLD_RANK_MAX];
    fold_place origin;
} fold_layout;

/* Reads the first input and output and the attributes `axes` and `order`. `indexed` asks for
 * argmax's numbering. The input has at most FOLD_TENSOR_RANK_MAX dimensions. */
fold_layout fold_layout_of(const assay_call *call, bool indexed);

/* Drops axes of extent 1, sorts the rest and joins those that continue one another. */
void fold_coalesce(fold_layout *layout);

/* The product of the reduced extents, or of the kept ones. */
int64_t fold_count(const fold_layout *layout, bool reduced);

/* Whether the input fills one range of memory, each element once, in ascending order. */
bool fold_is_dense(const fold_layout *layout);

#ifdef __cplusplus
}
#endif

#endif
