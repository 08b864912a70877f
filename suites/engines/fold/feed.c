#include "suites/engines/fold/feed.h"

#include "reference/walk.h"
#include "suites/engines/fold/kinds.h"

enum { PIECE_SIZE = 1 << 14 };

/* Makes the stored elements that have ranks from `first` in address order, packed. */
static void make_stored(const source *data, int64_t first, int count, void *elements) {
    int64_t rows[BATCH_SIZE];
    int64_t places[BATCH_SIZE];
    scalar values[BATCH_SIZE];
    walk_positions(&data->shape->row_of_stored, first, count, rows);
    walk_positions(&data->shape->place_of_stored, first, count, places);
    for (int part = 0; part < dtype_parts(data->type); part++) {
        kind_make(data, rows, places, count, part, values);
        scalars_store(data->type, elements, part, values, count);
    }
}

static int batch_before(int64_t at, int64_t end) {
    return end - at < BATCH_SIZE ? (int)(end - at) : BATCH_SIZE;
}

static void repeat_element(element value, size_t size, int64_t count, char *piece) {
    size_t bytes = (size_t)count * size;
    memcpy(piece, &value, size);
    for (size_t done = size; done < bytes; done *= 2) {
        memcpy(piece + done, piece, done < bytes - done ? done : bytes - done);
    }
}

static void feed_dense(const source *data, int64_t first, int64_t end, char *piece) {
    if (data->all_alike) {
        repeat_element(source_element(data, 0, 0), data->type->size, end - first, piece);
        return;
    }
    for (int64_t at = first; at < end; at += BATCH_SIZE) {
        make_stored(data, at, batch_before(at, end),
                    piece + (size_t)(at - first) * data->type->size);
    }
}

/* How many stored elements lie before a storage position. */
static int64_t stored_before(const view *stored, int64_t position) {
    int64_t low = 0;
    for (int64_t high = view_count(stored); low < high;) {
        int64_t middle = low + (high - low) / 2;
        if (view_position(stored, middle) < position) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void feed_with_gaps(const source *data, int64_t first, int64_t end, char *piece) {
    const view *stored = &data->shape->position_of_stored;
    size_t size = data->type->size;
    repeat_element(source_spoiler(data), size, end - first, piece);
    int64_t last = stored_before(stored, end);
    for (int64_t at = stored_before(stored, first); at < last; at += BATCH_SIZE) {
        int count = batch_before(at, last);
        int64_t positions[BATCH_SIZE];
        char packed[BATCH_SIZE * sizeof(element)];
        walk_positions(stored, at, count, positions);
        make_stored(data, at, count, packed);
        for (int i = 0; i < count; i++) {
            memcpy(piece + (size_t)(positions[i] - first) * size, packed + (size_t)i * size, size);
        }
    }
}

void feed_storage(void *context, int64_t first, int64_t count, void *chunk) {
    const source *data = context;
    bool dense = view_is_dense(&data->shape->position_of_stored);
#pragma omp parallel for schedule(dynamic) if (count >= PARALLEL_FROM)
    for (int64_t start = 0; start < count; start += PIECE_SIZE) {
        int64_t end = count - start < PIECE_SIZE ? count : start + PIECE_SIZE;
        char *piece = (char *)chunk + (size_t)start * data->type->size;
        (dense ? feed_dense : feed_with_gaps)(data, first + start, first + end, piece);
    }
}
