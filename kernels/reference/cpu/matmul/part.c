/* A plain matrix product: a tile of the output at a time, summed in double and rounded once. */
#include "kernels/common/gemm.h"
#include "kernels/reference/cpu/rows/lanes.h"

enum { TILE = 32, DEPTH = GEMM_SCALE_BLOCK, PARALLEL_FROM = 1 << 18 };

typedef struct output_tile {
    const gemm *product;
    int64_t item;
    int64_t first_row;
    int64_t first_column;
    int rows;
    int columns;
    double sums[2][TILE][TILE]; /* real and imaginary parts */
} output_tile;

static int at_most(int64_t count, int limit) {
    return count < limit ? (int)count : limit;
}

/* Whole numbers are loaded as doubles too, in which their sums are exact. */
static void load(assay_dtype type, const void *first, int64_t stride, int count, int part,
                 lane *values) {
    lanes_load(type, first, stride, count, part, values);
    for (int i = 0; lanes_are_integers(type) && i < count; i++) {
        values[i].real = (double)(int64_t)values[i].bits;
    }
}

static double scale_at(const gemm_matrix *scales, int64_t row, int64_t column) {
    return *(const float *)gemm_element(scales, 0, scales->rows > 1 ? row : 0,
                                        scales->columns > 1 ? column : 0);
}

static double scale_of(const gemm *product, int64_t row, int64_t column, int64_t block) {
    if (product->a_scales.data == NULL) {
        return 1;
    }
    column /= gemm_scales_are(product, "block") ? GEMM_SCALE_BLOCK : 1;
    return scale_at(&product->a_scales, row, block) * scale_at(&product->b_scales, block, column);
}

/* Adds the products of one part of a and one part of b, over one block of k. */
static void add_block(output_tile *tile, int64_t block, int a_part, int b_part) {
    const gemm_matrix *a = &tile->product->a;
    const gemm_matrix *b = &tile->product->b;
    int depth = at_most(a->columns - block * DEPTH, DEPTH);
    lane columns[TILE][DEPTH];
    for (int j = 0; j < tile->columns; j++) {
        load(b->type, gemm_element(b, tile->item, block * DEPTH, tile->first_column + j),
             b->row_stride, depth, b_part, columns[j]);
    }
    for (int i = 0; i < tile->rows; i++) {
        lane row[DEPTH];
        load(a->type, gemm_element(a, tile->item, tile->first_row + i, block * DEPTH),
             a->column_stride, depth, a_part, row);
        for (int j = 0; j < tile->columns; j++) {
            double sum = 0;
#pragma omp simd reduction(+ : sum)
            for (int l = 0; l < depth; l++) {
                sum += row[l].real * columns[j][l].real;
            }
            sum *= scale_of(tile->product, tile->first_row + i, tile->first_column + j, block);
            tile->sums[a_part ^ b_part][i][j] += a_part + b_part == 2 ? -sum : sum;
        }
    }
}

static void store(const output_tile *tile, int part) {
    const gemm *product = tile->product;
    assay_dtype type = product->out.type;
    for (int i = 0; i < tile->rows; i++) {
        for (int j = 0; j < tile->columns; j++) {
            char *place = gemm_element(&product->out, tile->item, tile->first_row + i,
                                       tile->first_column + j);
            lane value = {.real = 0};
            if (product->beta != 0) {
                load(type, place, 1, 1, part, &value);
            }
            value.real = product->alpha * tile->sums[part][i][j] + product->beta * value.real;
            value.bits = lanes_are_integers(type) ? (uint64_t)(int64_t)value.real : value.bits;
            lane_store(type, place, part, value);
        }
    }
}

static void compute_tile(const gemm *product, int64_t item, int64_t row, int64_t column) {
    output_tile tile = {.product = product,
                        .item = item,
                        .first_row = row,
                        .first_column = column,
                        .rows = at_most(product->out.rows - row, TILE),
                        .columns = at_most(product->out.columns - column, TILE)};
    int planes = lanes_per_element(product->a.type);
    for (int64_t block = 0; block * DEPTH < product->a.columns; block++) {
        for (int pair = 0; pair < planes * planes; pair++) {
            add_block(&tile, block, pair / planes, pair % planes);
        }
    }
    for (int part = 0; part < planes; part++) {
        store(&tile, part);
    }
}

static assay_status supports(assay_call *call) {
    return assay_op_is(call, "matmul.gemm") ? assay_promise(call, "deterministic=yes")
                                            : ASSAY_UNSUPPORTED;
}

static assay_status run(assay_call *call) {
    gemm product = gemm_of(call);
    bool large =
        (double)assay_element_count(call->outputs) * (double)product.a.columns >= PARALLEL_FROM;
#pragma omp parallel for collapse(3) if (large)
    for (int64_t item = 0; item < product.batch; item++) {
        for (int64_t row = 0; row < product.out.rows; row += TILE) {
            for (int64_t column = 0; column < product.out.columns; column += TILE) {
                compute_tile(&product, item, row, column);
            }
        }
    }
    return ASSAY_OK;
}

TARGET_PART(matmul) = {
    .name = "matmul",
    .attributes = "strided out_dtype b_dtype alpha beta scales",
    .supports = supports,
    .run = run,
};
