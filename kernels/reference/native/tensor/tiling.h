/* How the rows of a call are shared out. A block copies one tile into shared memory, works on it
 * there and copies it back, so global memory sees only long aligned transfers, whatever the length
 * of a row. A tile is several whole rows, or one segment of a long row. Rows that suit it go
 * straight to registers instead. */
#ifndef KERNELS_REFERENCE_NATIVE_TENSOR_TILING_H
#define KERNELS_REFERENCE_NATIVE_TENSOR_TILING_H

#include <assay/target.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    WARP_THREADS = 32,
    TILE_THREADS_MIN = 128,
    TILE_THREADS_MAX = 512,
    DIRECT_THREADS_MAX = 1024,
    TILE_CLUSTER_MAX = 16,
    VECTOR_BYTES = 16,
    BANK_BYTES = 128,
    CACHE_LINE_BYTES = 128,
    ROW_STATE_BYTES = 16,
    HELD_ROW_MAX = 31,
    POSTED_SEGMENTS_MAX = 128,
};

/* A block that streams has two warps beside its workers, and a ring of tiles. */
enum {
    STREAM_WORKERS = 320,
    STREAM_THREADS = STREAM_WORKERS + 64,
    STREAM_BLOCKS_EACH = 2, /* on a processor */
    STREAM_WORKER_BYTES = 64,
    STREAM_SEGMENT_BYTES = STREAM_WORKERS * STREAM_WORKER_BYTES,
    STREAM_TILE_BYTES = STREAM_SEGMENT_BYTES + CACHE_LINE_BYTES,
    STREAM_TILES = 5,
};

/* Strides are in elements. */
typedef struct row_matrix {
    void *data;
    int64_t pitch;
    int64_t step;
} row_matrix;

typedef struct row_tiling {
    row_matrix input;
    row_matrix output; /* one element of each row, for an operation that reduces */
    const void *weight;
    const void *bias;
    void *workspace;
    int64_t rows;
    int64_t length;
    int64_t lookahead; /* elements from a tile to the one that its block prefetches; 0 for none */
    float parameter;   /* eps or ddof */
    bool aligned;      /* every row is whole vectors */
    bool held;         /* each thread keeps its elements in registers */
    bool clustered;    /* the segments of a row are the blocks of one cluster */
    bool posted;       /* or else they wait for one another's summaries in the workspace */
    bool streamed;     /* in place of all those, a block takes one segment of many rows */
    int vectors;       /* that each thread keeps in registers, in place of any tile; or 0 */
    int singles;       /* the elements of a row that are in none of those */
    int team_log2;     /* of the threads that share a row in one block */
    int team_step;     /* odd: how many rows apart neighbouring teams work */
    int tile_rows;
    int width;    /* of a tile, in elements */
    int segments; /* of each row */
    unsigned blocks;
    unsigned threads;
    unsigned shared_bytes;
} row_tiling;

/* Each queues one operation. `cluster_limit` gives the most blocks that its clusters may have. */
typedef struct row_kernels {
    assay_status (*launch)(assay_call *call, const row_tiling *tiling);
    int (*cluster_limit)(const assay_call *call);
} row_kernels;

extern const row_kernels row_softmax, row_log_softmax, row_logsumexp, row_mean, row_var,
    row_layernorm, row_rmsnorm, row_cumsum;

#ifdef __cplusplus
}
#endif

#endif
