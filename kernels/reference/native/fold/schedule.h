/* Chooses the kernels and launch shapes for a reduction. Plain C, with no CUDA.
 *
 * A line is the elements that one pass combines into one result. The brick kernel reduces up to
 * four short axes, and the other fast kernels a single one. If lines must be split among blocks, or
 * other reduced axes remain, the pass leaves partial results in the workspace, and the next pass
 * reduces those. The schedule depends only on the layout, the alignment and the device, so results
 * are the same from run to run. */
#ifndef KERNELS_REFERENCE_NATIVE_FOLD_SCHEDULE_H
#define KERNELS_REFERENCE_NATIVE_FOLD_SCHEDULE_H

#include "kernels/reference/native/fold/brick.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    FOLD_WARP = 32,
    FOLD_THREADS = 256,        /* in a block */
    FOLD_WHOLE_THREADS = 1024, /* at most, in a block of the whole-array kernel */
    FOLD_PACKET_BYTES = 16,    /* the widest load */
    FOLD_LOADS = 4,            /* packets that a thread asks for before it uses the first */
    FOLD_GENERAL_LOADS = 8,    /* elements, likewise, in the general kernel */
    FOLD_SLOTS_MAX = 8,        /* running results in a thread of the column kernel */
    FOLD_TILE_BYTES = FOLD_THREADS * FOLD_LOADS * FOLD_PACKET_BYTES,
    FOLD_SLAB_LOADS = 6, /* the slab kernel's FOLD_LOADS */
    FOLD_SLAB_BYTES = FOLD_THREADS * FOLD_SLAB_LOADS * FOLD_PACKET_BYTES,
    FOLD_RUN_MAX = 1 << 30,  /* positions within a block are 32-bit */
    FOLD_SPLITS_MAX = 65535, /* splits are the grid's second dimension */
    FOLD_PASSES_MAX = 3
};

typedef enum fold_kernel {
    FOLD_WHOLE,             /* one contiguous line, finished in the same launch */
    FOLD_ROWS,              /* contiguous lines */
    FOLD_SLABS,             /* short lines of a dense tensor, staged in shared memory */
    FOLD_BRICKS,            /* the same for lines of several axes */
    FOLD_PACKED_COLUMNS,    /* lines side by side, read in aligned packets */
    FOLD_SHEARED_COLUMNS,   /* the same, where each row has its own alignment */
    FOLD_SHIFTED_COLUMNS,   /* the same, where a thread cuts its elements out of two packets */
    FOLD_UNALIGNED_COLUMNS, /* the same, read an element at a time */
    FOLD_STRIDED_COLUMNS,   /* the same, at any strides */
    FOLD_GENERAL            /* any number of reduced axes; also reads partial results */
} fold_kernel;

typedef struct fold_problem {
    fold_layout layout;
    uintptr_t address; /* of the input; only its alignment matters */
    int element_size;
    int partial_size;
    int multiprocessors;
    /* How many blocks of a kernel one multiprocessor runs at a time: at least 1. */
    int (*occupancy)(fold_kernel kernel, int threads);
} fold_problem;

/* What a block works on at a time: `width` lines, each shared by `height` running results. */
typedef struct fold_tile {
    uint32_t width;
    uint32_t height;
    /* Whether neighbouring threads go along a line. If not, they go across the lines. */
    bool lengthwise;
    fold_small_divisor fastest; /* height if lengthwise, else width */
} fold_tile;

typedef struct fold_pass {
    fold_kernel kernel;
    int threads;
    int64_t blocks; /* the grid is blocks x splits */
    int64_t splits;
    int64_t chunk;      /* elements of a line in each split */
    int64_t split_step; /* between the results of a line's splits */
    bool final;         /* writes the output, not partial results */
    size_t partials_at; /* where it writes in the workspace, in bytes */
    fold_tile tile;
    fold_axis along;          /* the line; for FOLD_GENERAL see `line` */
    fold_axis across;         /* columns: the axis that tiles span, left out of `lines` */
    fold_divisor tiles;       /* columns: how many span it */
    fold_divisor tile_height; /* columns */
    fold_small_divisor inner; /* slabs: lines in a slab */
    bool padded;              /* slabs and bricks: whether shared memory is skewed */
    fold_space lines;
    /* FOLD_GENERAL: the elements of a line, cut along their slowest axis into FOLD_GENERAL_LOADS
     * parts. `along.extent` is the size of a part, and `along.step` leads to the next.
     * FOLD_BRICKS: the elements of a line, with their places in the brick as `destination`. */
    fold_space line;
    fold_brick brick;
} fold_pass;

static inline bool fold_spans_columns(const fold_pass *pass) {
    return pass->kernel >= FOLD_PACKED_COLUMNS && pass->kernel <= FOLD_STRIDED_COLUMNS;
}

/* Whether a warp that reads the elements at `positions` in shared memory meets in the banks so
 * often that padding, which rules out the copy engine, is the smaller cost. */
bool fold_needs_padding(const uint32_t *positions, int element_size);

/* Each of these takes a pass whose `along` is set, and sets its kernel, tile, grid and chunk. */
void fold_shape_whole(const fold_problem *problem, fold_pass *pass);

/* These return false, and leave the pass to another, if the kernel does not suit the problem.
 * `others` holds the axes other than `along`. */
bool fold_shape_slabs(const fold_problem *problem, const fold_layout *others, fold_pass *pass);
bool fold_shape_rows(const fold_problem *problem, const fold_layout *others, fold_pass *pass);
/* Spans the first of `others`. */
bool fold_shape_columns(const fold_problem *problem, const fold_layout *others, fold_pass *pass);

/* For a dense tensor. False unless a brick's lines are longer than `to_beat`. Sets `others`. */
bool fold_shape_bricks(const fold_problem *problem, int64_t to_beat, fold_layout *others,
                       fold_pass *pass);

void fold_shape_general(const fold_problem *problem, bool may_split, fold_pass *pass);

typedef struct fold_schedule {
    int pass_count; /* 0 for an empty output */
    fold_pass passes[FOLD_PASSES_MAX];
    fold_place origin;
    size_t workspace_size;
    int64_t depth; /* no element goes through more operations, counting one for `init` */
} fold_schedule;

/* Returns false if the grid would be larger than CUDA allows. */
bool fold_schedule_make(const fold_problem *problem, fold_schedule *schedule);

#ifdef __cplusplus
}
#endif

#endif
