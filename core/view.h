/* The geometry of a strided tensor, apart from any memory.
 *
 * A logical index counts elements in row-major order of the shape, whatever the strides. The
 * storage is the run of elements from the lowest address that the view touches to the highest,
 * gaps included; a storage position counts from its start. */
#ifndef CORE_VIEW_H
#define CORE_VIEW_H

#include "core/dtype.h"

enum { VIEW_RANK_MAX = 8 };

typedef struct view {
    const dtype *type;
    int rank;
    int64_t shape[VIEW_RANK_MAX];
    int64_t strides[VIEW_RANK_MAX]; /* in elements; may be zero or negative */
    int64_t misalignment;           /* elements from a 256-byte boundary to the storage */
} view;

/* Dense and row-major. Strides that overflow make a view that view_fits refuses. */
view view_dense(const dtype *type, int rank, const int64_t *shape);
view view_vector(const dtype *type, int64_t count);

/* Whether the element count and the storage, in bytes, stay below 2^62. The functions below need
 * that to hold. */
bool view_fits(const view *tensor);

int64_t view_count(const view *tensor);

/* The length of the storage in elements; 0 if the view is empty. */
int64_t view_span(const view *tensor);

/* The storage position of the element at a logical index. */
int64_t view_position(const view *tensor, int64_t logical);

/* Whether every logical index equals its storage position. */
bool view_is_dense(const view *tensor);

#endif
