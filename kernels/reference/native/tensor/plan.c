#include "kernels/reference/native/tensor/plan.h"
#include "kernels/reference/native/sizes.h"
#include "kernels/reference/native/tensor/banks.h"

#include <cuda_runtime_api.h>

enum {
    BLOCK_THREADS = 256,
    BLOCKS_TO_FILL_A_PROCESSOR = 4,
    /* With less, a warp spends more on finding its place and merging than on its elements. */
    THREAD_BYTES = 160,
    /* Several tiles fit on a processor, so some always load while others compute. */
    SMALLEST_SEGMENT_BYTES = 8 << 10,
    SEGMENT_BYTES = 40 << 10,
    LARGEST_SEGMENT_BYTES = 64 << 10,
    WHOLE_ROW_BYTES = 110 << 10,
    BLOCK_SPARE_BYTES = 2 << 10, /* of shared memory, beside its tiles */
    /* Too few longer rows fit on a processor to hide the loads of two weights, or of 16-bit ones.
     */
    WEIGHED_ROW_BYTES = 64 << 10,
    /* Blocks that post their summaries wait for the slowest. While a row has few they can be light,
     * so that more rows are under way on each processor. */
    LIGHT_ROW_BYTES = 1 << 20,
    LIGHT_SEGMENT_BYTES = 32 << 10,
    WAITING_SEGMENT_BYTES = 54 << 10,
    /* What memory serves in a block's wait for its tile. From further ahead, more is evicted. */
    LOOKAHEAD_BYTES = 2 << 20
};

bool row_matrix_of(const assay_tensor *tensor, int batch_rank, row_matrix *matrix) {
    *matrix =
        (row_matrix){tensor->data, 0, batch_rank < tensor->ndim ? tensor->strides[batch_rank] : 1};
    int64_t rows = 1;
    for (int axis = batch_rank; axis-- > 0; rows *= tensor->shape[axis]) {
        matrix->pitch = rows == 1 ? tensor->strides[axis] : matrix->pitch;
        if (tensor->shape[axis] > 1 && tensor->strides[axis] != rows * matrix->pitch) {
            return false;
        }
    }
    matrix->pitch = rows > 1 ? matrix->pitch : 0;
    return true;
}

/* The fewest threads that have up to `thread_bytes` each, or more where the device is not full. */
static int team_for(const row_tiling *tiling, const row_offer *offer, int64_t bytes,
                    int64_t thread_bytes, int64_t threads_wanted) {
    /* Threads a multiple of 128 bytes apart would all meet in the same banks. A scan's have a
     * stretch each and cannot take turns there, so it needs more. */
    int team = bytes % BANK_BYTES != 0 ? 1 : offer->scans ? 4 : 2;
    while (team < TILE_THREADS_MAX &&
           (thread_bytes * team < bytes ||
            (tiling->rows * team < threads_wanted && bytes / team >= 4L * VECTOR_BYTES))) {
        team *= 2;
    }
    return team;
}

/* How many lanes keep a row in their registers, or 0. That pays where its ragged ends are much of a
 * row, and where weights are aligned otherwise than the row. */
static int holders_for(const row_tiling *tiling, const row_offer *offer) {
    int64_t lanes = power_of_two(tiling->length / (HELD_ROW_MAX + 1) + 1, 2L * WARP_THREADS);
    bool pays = lanes <= (offer->weights > 0 ? WARP_THREADS : 2);
    return pays && !tiling->aligned && !offer->scans ? (int)lanes : 0;
}

static void keep_rows_whole(row_tiling *tiling, const row_offer *offer, int64_t bytes,
                            int64_t blocks_wanted) {
    int64_t threads_wanted = blocks_wanted * BLOCK_THREADS;
    int team = team_for(tiling, offer, bytes, THREAD_BYTES, threads_wanted);
    /* Merging a large team costs much beside a small share, or beside a pass that only reads. */
    bool doubles = offer->reduces ? team > 1
                                  : !offer->scans && team >= WARP_THREADS &&
                                        4 * bytes < 3L * THREAD_BYTES * team;
    int64_t thread_bytes = doubles ? 2 * THREAD_BYTES : THREAD_BYTES;
    int threads = doubles ? TILE_THREADS_MIN : BLOCK_THREADS;
    team = team_for(tiling, offer, bytes, thread_bytes, threads_wanted);
    int holders = holders_for(tiling, offer);
    tiling->held = holders > 0;
    if (tiling->held) {
        team = holders;
        thread_bytes = THREAD_BYTES;
        threads = BLOCK_THREADS;
    }
    int64_t rounds = team <= WARP_THREADS ? thread_bytes * team / bytes : 1;
    while (rounds > 1 && tiling->rows * team < threads_wanted * rounds) {
        rounds /= 2;
    }
    tiling->team_log2 = __builtin_ctz(team);
    tiling->threads = team > threads ? team : threads;
    tiling->tile_rows = (int)(rounds * tiling->threads / team);
    tiling->width = (int)tiling->length;
    tiling->segments = 1;
}

/* Into whole cache lines, where the rows start on one. */
static void cut_into(row_tiling *tiling, int64_t size, int64_t segments) {
    tiling->width = (int)round_up(divide_up(tiling->length, segments), CACHE_LINE_BYTES / size);
    tiling->segments = (int)divide_up(tiling->length, tiling->width);
    tiling->tile_rows = 1;
}

/* A row whose blocks can wait for one another is read once, and a longer one twice. An operation
 * that reduces reads it once anyway, and takes a cluster only to spare a small call a second
 * launch. */
static void cut_rows(row_tiling *tiling, const row_offer *offer, int64_t size,
                     int64_t blocks_wanted, int cluster_limit) {
    int64_t row_bytes = tiling->length * size;
    bool is_small = tiling->rows * divide_up(row_bytes, SEGMENT_BYTES) < blocks_wanted;
    bool fits_cluster = row_bytes <= cluster_limit * (int64_t)LARGEST_SEGMENT_BYTES;
    /* All the blocks of a posted row must run at once, with room to spare. */
    int64_t most_posted = smaller(blocks_wanted / BLOCKS_TO_FILL_A_PROCESSOR, POSTED_SEGMENTS_MAX);
    bool fits_light = !offer->scans && row_bytes <= LIGHT_ROW_BYTES;
    int64_t waiting_bytes = fits_light ? LIGHT_SEGMENT_BYTES : WAITING_SEGMENT_BYTES;
    /* Posting beats a cluster, which must fit in one part of the device and so leaves some idle. */
    tiling->posted = !offer->reduces && !is_small && row_bytes <= most_posted * waiting_bytes;
    tiling->clustered = !tiling->posted && fits_cluster && (!offer->reduces || is_small);
    bool is_light = tiling->posted && fits_light;
    int64_t bytes = tiling->posted      ? waiting_bytes
                    : tiling->clustered ? WAITING_SEGMENT_BYTES
                                        : SEGMENT_BYTES;
    while (!tiling->posted && bytes > SMALLEST_SEGMENT_BYTES &&
           tiling->rows * divide_up(row_bytes, bytes) < blocks_wanted) {
        bytes /= 2;
    }
    int64_t segments = divide_up(row_bytes, bytes);
    cut_into(tiling, size, tiling->clustered ? smaller(segments, cluster_limit) : segments);
    tiling->threads = is_light || (offer->reduces && !is_small) ? TILE_THREADS_MIN : BLOCK_THREADS;
    tiling->team_log2 = __builtin_ctz(tiling->threads);
}

/* Elsewhere memory is busy enough: it pays where blocks wait for one another, or where so few fit
 * on a processor that all may be waiting for their weights. */
static bool wants_prefetching(const row_tiling *tiling, const row_offer *offer, int64_t row_bytes) {
    return tiling->segments > 1 ? tiling->clustered || tiling->posted || offer->scans
                                : offer->weights > 0 && row_bytes > SEGMENT_BYTES;
}

typedef struct device_size {
    int processors;
    int shared_bytes; /* of each */
} device_size;

static device_size size_of_device(const assay_call *call) {
    int id = call->inputs->device.device_id;
    device_size device = {1, 1};
    cudaDeviceGetAttribute(&device.processors, cudaDevAttrMultiProcessorCount, id);
    cudaDeviceGetAttribute(&device.shared_bytes, cudaDevAttrMaxSharedMemoryPerMultiprocessor, id);
    return device;
}

/* Smaller tiles, prefetched, shorten a call's start and end. A thread takes fewer rows, or a row
 * gets twice the threads, or else the block is only halved. False if it changes nothing. */
static bool lighten_tiles(row_tiling *tiling, const row_offer *offer, int64_t size) {
    enum { LIGHT_THREAD_BYTES = 128, BUSY_THREAD_BYTES = 144 };
    int team = 1 << tiling->team_log2;
    int rounds = tiling->tile_rows * team / BLOCK_THREADS;
    /* With 16-bit elements there is little arithmetic to spare for more threads or more blocks. */
    int64_t light_rounds = LIGHT_THREAD_BYTES * (int64_t)team / (tiling->length * size);
    int64_t full_bytes = offer->weights > 1 && team >= 4 ? BUSY_THREAD_BYTES : LIGHT_THREAD_BYTES;
    bool can_double = team < WARP_THREADS && !tiling->held &&
                      (size > 2 || (tiling->aligned && tiling->length * size > full_bytes * team));
    bool doubles = rounds == 1 && (can_double || (offer->scans && tiling->aligned));
    if (offer->reduces || tiling->threads != BLOCK_THREADS || team == BLOCK_THREADS ||
        (rounds == 1 && !doubles && !tiling->aligned && offer->weights == 0)) {
        return false;
    }
    rounds = (int)larger(
        size == 2 && offer->weights > 1 ? smaller(rounds, light_rounds) : rounds / 2, 1);
    tiling->team_log2 += doubles;
    tiling->threads = (unsigned)larger(TILE_THREADS_MIN, 1 << tiling->team_log2);
    tiling->tile_rows = rounds * (int)(tiling->threads >> tiling->team_log2);
    return true;
}

static int64_t tiles_in(const row_tiling *tiling) {
    return divide_up(tiling->rows, tiling->tile_rows) * tiling->segments;
}

/* A small call has all its blocks under way at once. */
static bool can_prefetch(const row_tiling *tiling, int64_t blocks_wanted) {
    return tiling->input.step == 1 &&
           (tiling->rows == 1 || tiling->input.pitch == tiling->length) &&
           tiles_in(tiling) > blocks_wanted;
}

static row_tiling tiling_for(const assay_call *call, const row_offer *offer, device_size device) {
    const assay_tensor *x = call->inputs;
    int64_t size = x->dtype.bits / 8;
    row_tiling tiling = {
        .weight = offer->weights > 0 ? call->inputs[1].data : NULL,
        .bias = offer->weights > 1 ? call->inputs[2].data : NULL,
        .workspace = call->workspace,
        .length = x->shape[x->ndim - 1],
    };
    tiling.rows = assay_element_count(x) / tiling.length;
    const assay_attribute *given =
        offer->parameter != NULL ? assay_attribute_find(call, offer->parameter) : NULL;
    tiling.parameter =
        (float)(given == NULL                   ? offer->fallback
                : given->kind == ASSAY_INTEGERS ? (double)*(const int64_t *)given->value
                                                : *(const double *)given->value);
    row_matrix_of(x, x->ndim - 1, &tiling.input);
    row_matrix_of(call->outputs, x->ndim - 1, &tiling.output);
    uintptr_t offsets = (uintptr_t)x->data | (uintptr_t)tiling.weight | (uintptr_t)tiling.bias |
                        (uintptr_t)((tiling.length | tiling.input.pitch) * size);
    tiling.aligned = offsets % VECTOR_BYTES == 0;

    int64_t row_bytes = tiling.length * size;
    bool fills_device = tiling.rows >= device.processors && row_bytes <= WHOLE_ROW_BYTES &&
                        2 * (row_bytes + BLOCK_SPARE_BYTES) <= device.shared_bytes;
    int64_t blocks_wanted = (int64_t)device.processors * BLOCKS_TO_FILL_A_PROCESSOR;
    if (row_bytes <= SEGMENT_BYTES || fills_device) {
        keep_rows_whole(&tiling, offer, row_bytes, blocks_wanted);
    } else {
        cut_rows(&tiling, offer, size, blocks_wanted, offer->kernels->cluster_limit(call));
    }
    if (can_prefetch(&tiling, blocks_wanted) &&
        (lighten_tiles(&tiling, offer, size) || wants_prefetching(&tiling, offer, row_bytes))) {
        tiling.lookahead = LOOKAHEAD_BYTES / size;
    }
    tiling.team_step = step_between_teams(&tiling, size);
    tiling.blocks = (unsigned)tiles_in(&tiling);
    tiling.shared_bytes =
        (unsigned)((int64_t)tiling.tile_rows * tiling.width * size + CACHE_LINE_BYTES);
    return tiling;
}

/* 0 if the shape rules out streaming. */
static int64_t segments_to_stream(const row_tiling *tiling, const row_offer *offer, int64_t size) {
    int64_t bytes = tiling->length * size;
    return offer->weights > 0 && bytes > SEGMENT_BYTES ? divide_up(bytes, STREAM_SEGMENT_BYTES) : 0;
}

/* Whether each row is one run in the input and in the output, aligned alike. */
static bool has_twin_rows(const row_tiling *tiling, int64_t size) {
    uintptr_t apart = ((uintptr_t)tiling->input.data - (uintptr_t)tiling->output.data) |
                      (uintptr_t)((tiling->input.pitch - tiling->output.pitch) * size);
    return tiling->input.step == 1 && tiling->output.step == 1 && apart % VECTOR_BYTES == 0;
}

/* Code that has clusters has the copy engine too. */
static bool device_can_stream(const assay_call *call, const row_offer *offer, device_size device) {
    return offer->kernels->cluster_limit(call) > 0 &&
           device.shared_bytes >=
               STREAM_BLOCKS_EACH * (STREAM_TILES * STREAM_TILE_BYTES + BLOCK_SPARE_BYTES);
}

/* A block's rows lie that many apart, and it loads its weights again for each alignment that they
 * have. Halving the alignments is worth a few idle blocks. */
static int64_t rows_streamed_at_once(const row_tiling *tiling, int64_t size, int64_t most) {
    int64_t unit = 1;
    while (unit * tiling->input.pitch * size % VECTOR_BYTES != 0 &&
           10 * (most % (2 * unit)) <= most) {
        unit *= 2;
    }
    int64_t turns = divide_up(tiling->rows, most - most % unit);
    return round_up(divide_up(tiling->rows, turns), unit);
}

/* A block that has one row, or a part of one, reads the weights for that alone. Streaming pays
 * then, if several rows are under way at once and each block goes round its ring. */
static void stream_if_better(row_tiling *tiling, const assay_call *call, const row_offer *offer,
                             device_size device) {
    enum { ROWS_AT_ONCE_MIN = 3 };
    int64_t size = call->inputs->dtype.bits / 8;
    int64_t segments = segments_to_stream(tiling, offer, size);
    bool is_slow = tiling->segments > 1 ||
                   ((offer->weights > 1 || size == 2) && tiling->length * size > WEIGHED_ROW_BYTES);
    if (segments == 0 || !is_slow || !has_twin_rows(tiling, size) ||
        !device_can_stream(call, offer, device)) {
        return;
    }
    int64_t at_once = (int64_t)device.processors * STREAM_BLOCKS_EACH / segments;
    if (at_once < ROWS_AT_ONCE_MIN || tiling->rows <= STREAM_TILES * at_once) {
        return;
    }
    cut_into(tiling, size, segments);
    tiling->streamed = true;
    tiling->blocks = (unsigned)(rows_streamed_at_once(tiling, size, at_once) * tiling->segments);
    tiling->threads = STREAM_THREADS;
    tiling->shared_bytes = STREAM_TILES * STREAM_TILE_BYTES;
}

/* A row in registers, with no tile. */
typedef struct direct_row {
    int64_t vectors;
    int each;
    int64_t threads;
} direct_row;

/* Few, so that blocks are light, but enough to repay the merging. */
static int aligned_vectors_each(int64_t vectors) {
    enum { ONE_EACH_MAX = 8, FOUR_EACH_MAX = 1536 };
    bool two_do = vectors == power_of_two(vectors, 2L * WARP_THREADS);
    return vectors <= ONE_EACH_MAX ? 1 : two_do ? 2 : vectors <= FOUR_EACH_MAX ? 4 : 8;
}

/* Shifted weights leave no arithmetic to spare, so one warp takes a row if it can, and few lanes
 * are left idle. */
static int ragged_vectors_each(int64_t vectors) {
    enum { FOUR_EACH_MAX = 320, SIX_EACH_MAX = 640 };
    if (vectors <= 8L * WARP_THREADS) {
        return vectors <= 6L * WARP_THREADS ? 6 : 8;
    }
    return vectors <= FOUR_EACH_MAX ? 4 : vectors <= SIX_EACH_MAX ? 6 : 8;
}

/* A ragged row leaves one more vector out, so that it has as many at every alignment and no weight
 * is read past the end. */
static direct_row direct_row_for(const row_tiling *tiling, int64_t size) {
    int64_t vectors = tiling->length * size / VECTOR_BYTES - !tiling->aligned;
    int each = tiling->aligned ? aligned_vectors_each(vectors) : ragged_vectors_each(vectors);
    int64_t needed = divide_up(vectors, each);
    return (direct_row){vectors, each,
                        needed > WARP_THREADS ? round_up(needed, WARP_THREADS)
                                              : power_of_two(needed, WARP_THREADS)};
}

/* Only the norms have kernels for ragged rows, and only for those too long to be held in a tile. */
static bool can_go_direct(const row_tiling *tiling, const row_offer *offer, int64_t size,
                          direct_row row) {
    bool shifts = offer->weights > 0 && !tiling->held &&
                  ((uintptr_t)tiling->weight | (uintptr_t)tiling->bias) % VECTOR_BYTES == 0;
    return !offer->reduces && !offer->scans && has_twin_rows(tiling, size) &&
           row.threads <= DIRECT_THREADS_MAX && (tiling->aligned || shifts);
}

static bool direct_pays(const row_tiling *tiling, const row_offer *offer, int64_t size,
                        direct_row row) {
    enum { SHORT_VECTORS_MAX = 320 };
    /* Two passes over 16-bit elements leave no arithmetic to spare. */
    bool is_busy = size == 2 && offer->gathers_twice;
    if (2 * row.threads > DIRECT_THREADS_MAX) {
        /* Such a block is alone on its processor, and nothing loads while it computes. */
        return tiling->aligned && (offer->weights > 0 || !is_busy);
    }
    if (row.vectors > SHORT_VECTORS_MAX || !tiling->aligned) {
        return row.vectors > SHORT_VECTORS_MAX || size == 2;
    }
    int64_t filled_percent = 100 * row.vectors / (row.threads * row.each);
    int64_t enough = row.threads > WARP_THREADS ? 80 : 75;
    /* A tile joins short rows into whole cache lines, where these stores would split them. */
    uintptr_t offsets = (uintptr_t)tiling->output.data |
                        (uintptr_t)((tiling->length | tiling->output.pitch) * size);
    return offsets % power_of_two(tiling->length * size, CACHE_LINE_BYTES) == 0 &&
           (!is_busy || filled_percent >= enough);
}

/* False if the call is left to its tiles, as a few long rows are. */
static bool go_direct_if_better(row_tiling *tiling, const assay_call *call, const row_offer *offer,
                                int64_t processors) {
    int64_t size = call->inputs->dtype.bits / 8;
    direct_row row = direct_row_for(tiling, size);
    if (!can_go_direct(tiling, offer, size, row) || !direct_pays(tiling, offer, size, row) ||
        (tiling->segments > 1 && tiling->rows < processors)) {
        return false;
    }
    bool is_wide = row.threads > WARP_THREADS;
    tiling->vectors = row.each;
    tiling->singles = (int)(tiling->length - row.vectors * VECTOR_BYTES / size);
    tiling->team_log2 = __builtin_ctzll(is_wide ? WARP_THREADS : row.threads);
    tiling->threads = is_wide ? (unsigned)row.threads : TILE_THREADS_MIN;
    tiling->tile_rows = (int)(tiling->threads / row.threads);
    tiling->width = (int)tiling->length;
    tiling->segments = 1;
    tiling->blocks = (unsigned)tiles_in(tiling);
    tiling->shared_bytes = 0;
    tiling->lookahead =
        can_prefetch(tiling, processors * BLOCKS_TO_FILL_A_PROCESSOR) ? LOOKAHEAD_BYTES / size : 0;
    return true;
}

row_tiling row_plan(const assay_call *call, const row_offer *offer) {
    device_size device = size_of_device(call);
    row_tiling tiling = tiling_for(call, offer, device);
    if (!go_direct_if_better(&tiling, call, offer, device.processors)) {
        stream_if_better(&tiling, call, offer, device);
    }
    return tiling;
}

/* A thread's own elements, the trees above it, and its share of the segments' states. A row that
 * streams or stays in registers has up to 65 elements for a thread, and needs no more. */
int row_plan_depth(const assay_call *call, const row_offer *offer) {
    row_tiling tiling = tiling_for(call, offer, size_of_device(call));
    return (tiling.width >> tiling.team_log2) + 72 + tiling.segments / TILE_THREADS_MAX;
}

/* A state for each segment and one for each row. A scan's running totals need less. */
size_t row_plan_workspace(const assay_call *call, const row_offer *offer) {
    row_tiling tiling = tiling_for(call, offer, size_of_device(call));
    int64_t states = larger(tiling.segments > 1 && !tiling.clustered ? tiling.segments + 1 : 0,
                            segments_to_stream(&tiling, offer, call->inputs->dtype.bits / 8));
    return (size_t)(tiling.rows * states) * ROW_STATE_BYTES;
}
