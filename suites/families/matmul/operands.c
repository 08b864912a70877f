#include "suites/families/matmul/operands.h"

#include "reference/draws.h"
#include "reference/scalars.h"
#include "reference/wide_vectors.h"

#include <math.h>

enum {
    TILE_ROWS = 31,
    TILE_COLUMNS = 29,
    TILE_DEPTH = 509,
    WHOLE_MOST = 127,
    SPARSE_TERMS = 4,
    BYTES_AT_ONCE = 1 << 20
};

/* Tiles without repeats may cost this many products. */
static const double distinct_products = 0x1p28;

/* The products of two scales lie between these. */
static const double least_scale = 0x1p-5;
static const double greatest_scale = 2;

typedef enum input_stream {
    FOR_VALUES,
    FOR_IMAGINARY_VALUES,
    FOR_LINES,
    FOR_LINE_SIGNS,
    FOR_DEPTH_SIGNS,
    FOR_LINE_SCALES,
    FOR_DEPTH_SCALES,
    FOR_STARTS
} input_stream;

static inline uint64_t word_at(const operand_tile *tile, input_stream stream, int64_t index) {
    return draw_quickly(tile->key + ((uint64_t)stream << 56), (uint64_t)index);
}

static inline bool is_flipped(const operand_tile *tile, input_stream stream, int64_t repeat) {
    return tile->flips && word_at(tile, stream, repeat) >> 63 != 0;
}

static int64_t shorter(int64_t length, int64_t other) {
    return length < other ? length : other;
}

double inputs_final_range(const product_inputs *inputs, double units) {
    const matrix_product *product = inputs->product;
    bool scaled = product->scales != SCALES_NONE;
    double alpha = product->alpha * inputs->tiles[0].unit * inputs->tiles[1].unit;
    double step = fmin(real_grain(alpha) * (scaled ? least_scale : 1), real_grain(product->beta));
    return (fabs(alpha) * units * (scaled ? greatest_scale : 1) +
            fabs(product->beta) * START_MOST) /
           step;
}

/* The total of magnitudes up to which whole data has one right answer. It gives up on factors with
 * many bits, such as 0.1, which no data would make exact. */
static double exact_total(const product_inputs *inputs, const product_arithmetic *allowed) {
    double total = ldexp(1, allowed->sum_bits) - 1;
    double fitting = total;
    while (fitting >= 64 && inputs_final_range(inputs, fitting) >= ldexp(1, allowed->final_bits)) {
        fitting = floor(fitting / 2);
    }
    return fitting >= 64 ? fitting : total;
}

/* Sets the number of terms and the size of whole data, and gives the distance between those
 * elements of a column of b that are not zero. Whole data is as large as can be exact, since sums
 * that need many bits expose a narrow accumulator. */
static int64_t choose_sizes(product_inputs *inputs, const product_arithmetic *allowed) {
    const matrix_product *product = inputs->product;
    const dtype *type = product_type(product, MATRIX_A);
    double pairs = dtype_parts(type) * dtype_parts(type);
    double depth = fmax((double)inputs->depth, 1);
    double repeats = ceil((double)product->k / depth);
    double total = exact_total(inputs, allowed) / pairs;
    double wanted = product->data == PRODUCT_SPARSE                              ? SPARSE_TERMS
                    : product_is_whole(product) && product->data != PRODUCT_ONES ? total
                                                                                 : INFINITY;
    double spacing =
        (double)product->k <= wanted ? 1 : ceil(depth / fmax(floor(wanted / repeats), 1));
    double terms = fmin((double)product->k, ceil(depth / spacing) * repeats);
    double most = fmin(WHOLE_MOST, sqrt(total / terms));
    for (matrix_name which = MATRIX_A; which < MATRIX_OUT && !dtype_is_integer(type); which++) {
        int bits = product_type(product, which)->precision - (product->data == PRODUCT_SUBNORMAL);
        most = fmin(most, ldexp(1, bits) - 1);
    }
    if (product_type(product, MATRIX_OUT)->id == DTYPE_F16) {
        /* This keeps six standard deviations of a sum within f16. */
        most = fmin(most, sqrt(0x1p14 / sqrt(terms) / fmax(fabs(product->alpha), 1)));
    }
    inputs->most = product->data == PRODUCT_ONES ? 1 : fmax(floor(most), 1);
    inputs->terms = terms * dtype_parts(type);
    return (int64_t)spacing;
}

/* Near a normal distribution, with all the bits of its dtype, and normal in f16 too. */
static double normal_value(const dtype *type, uint64_t word) {
    const uint64_t mask = (1 << 21) - 1;
    int64_t sum = (int64_t)((word & mask) + (word >> 21 & mask) + (word >> 42 & mask));
    double value = ((double)sum * 0x1p-21 - 1.5) * (M_PI / 1.6);
    double least = dtype_is_fp8(type) ? 0x1p-6 : 0x1p-10;
    return real_round(type, value + copysign(least, value), 0);
}

/* Each line keeps near an exponent of its own, so that its terms meet in a sum. */
static double pattern_value(const dtype *type, uint64_t of_line, uint64_t word, int64_t depth) {
    static const int spreads[] = {1, 3, 9, 33};
    int spread = spreads[of_line & 3];
    int least = type->min_exponent - type->precision;
    int exponent = least + (int)draw_below(of_line, (uint64_t)(type->max_exponent - least)) +
                   (int)(word >> 8 & 0xFF) % spread - spread / 2;
    double size = fmin(ldexp(1 + draw_unit(word), exponent), float_largest(type));
    if ((of_line & 0x1C) == 0 && (word >> 16 & 0xFFFF) % (uint64_t)depth == 0) {
        size = type->has_infinity && (word & 0x60) != 0 ? INFINITY : NAN;
    }
    return (word & 0x1E) == 0 ? 0 : real_round(type, word & 1 ? -size : size, 0);
}

static void draw_line(const product_inputs *inputs, matrix_name which, int64_t line, int part,
                      int64_t spacing) {
    const operand_tile *tile = &inputs->tiles[which];
    const dtype *type = product_type(inputs->product, which);
    product_data data = inputs->product->data;
    int64_t depth = inputs->depth;
    double *values = tile->values[part] + line * depth;
    uint64_t of_line = word_at(tile, FOR_LINES, line);
    uint64_t most = (uint64_t)inputs->most;
    /* An integer that is never negated can be the lowest of its type. */
    double lower = !tile->flips && most == WHOLE_MOST ? tile->unit : 0;
    memset(values, 0, (size_t)depth * sizeof *values);
    for (int64_t x = (int64_t)(of_line % (uint64_t)spacing); x < depth; x += spacing) {
        uint64_t word = word_at(tile, FOR_VALUES + part, line * depth + x);
        double size = (double)(int64_t)(1 + draw_below(word, most)) * tile->unit;
        values[x] = data == PRODUCT_ONES       ? 1 - part
                    : data < PRODUCT_SPARSE    ? size - (double)(word & 1) * (2 * size + lower)
                    : data == PRODUCT_PATTERNS ? pattern_value(type, of_line, word, depth)
                                               : normal_value(type, word);
    }
    if (data == PRODUCT_NAN && depth > 0 && line == tile->lines / 2 &&
        (which == MATRIX_A || tile->lines > 1)) {
        values[draw_below(of_line, (uint64_t)depth)] = NAN;
    }
}

static void lay_out_tile(product_inputs *inputs, matrix_name which, uint64_t seed, bool distinct) {
    const matrix_product *product = inputs->product;
    const dtype *type = product_type(product, which);
    int64_t lines = which == MATRIX_A ? product->m : product->n;
    int64_t items = product->matrices[which].batch_stride == 0 ? 1 : product->batch;
    int64_t most = which == MATRIX_A ? TILE_ROWS : TILE_COLUMNS;
    operand_tile *tile = &inputs->tiles[which];
    *tile = (operand_tile){
        .key = draws_at(seed, which, 0).word[0],
        .lines = distinct ? lines * items : shorter(lines * items, most),
        .item_step = items == 1 ? 0 : lines + (!distinct && lines % most == 0),
        .flips = product->data != PRODUCT_ONES && (which == MATRIX_B || !dtype_is_integer(type)),
        .unit = 1,
    };
    if (product->data == PRODUCT_SUBNORMAL) {
        int bits = type->precision < 8 ? type->precision : 8;
        tile->unit = which == MATRIX_A ? float_smallest(type) : ldexp(1, type->max_exponent - bits);
    }
}

bool inputs_draw(product_inputs *inputs, trial *run, const matrix_product *product,
                 const product_arithmetic *allowed, bool distinct) {
    *inputs = (product_inputs){.product = product,
                               .depth = distinct ? product->k : shorter(product->k, TILE_DEPTH)};
    double outputs =
        (double)product->m * (double)product->n * (double)product->batch * (double)product->batch;
    bool whole_lines = distinct && outputs * fmax((double)product->k, 64) <= distinct_products;
    lay_out_tile(inputs, MATRIX_A, run->seed, whole_lines);
    lay_out_tile(inputs, MATRIX_B, run->seed, whole_lines);
    int64_t spacing = choose_sizes(inputs, allowed);
    for (matrix_name which = MATRIX_A; which < MATRIX_OUT; which++) {
        operand_tile *tile = &inputs->tiles[which];
        for (int part = 0; part < dtype_parts(product_type(product, which)); part++) {
            tile->values[part] = run->scratch(run, tile->lines * inputs->depth, sizeof(double));
            if (tile->values[part] == NULL) {
                return false;
            }
#pragma omp parallel for if (tile->lines * inputs->depth > 1 << 15)
            for (int64_t line = 0; line < tile->lines; line++) {
                draw_line(inputs, which, line, part, which == MATRIX_B ? spacing : 1);
            }
        }
    }
    return true;
}

/* Scales for whole data are powers of two. No product of two for the whole tensor is 1. */
static double line_scale(const product_inputs *inputs, matrix_name which, int64_t line) {
    const matrix_product *product = inputs->product;
    if (product->scales == SCALES_NONE) {
        return 1;
    }
    bool by_block = product->scales == SCALES_BLOCK && which == MATRIX_B;
    int64_t index = product->scales == SCALES_TENSOR ? 0 : by_block ? line / SCALE_BLOCK : line;
    uint64_t word = word_at(&inputs->tiles[which], FOR_LINE_SCALES, index);
    double scale = real_power((which == MATRIX_A ? 1 : -6) + (int)(word % 3));
    return product_is_whole(product) ? scale : (float)(scale * (1 + draw_unit(word)));
}

/* Neighbouring blocks of k always differ in a's scale. */
static double depth_scale(const product_inputs *inputs, matrix_name which, int64_t block) {
    if (inputs->product->scales != SCALES_BLOCK) {
        return 1;
    }
    uint64_t word = word_at(&inputs->tiles[which], FOR_DEPTH_SCALES, block);
    return (double)(1 + (which == MATRIX_A ? (uint64_t)block % 2 : word >> 63));
}

line_origin inputs_line(const product_inputs *inputs, matrix_name which, int64_t item,
                        int64_t line) {
    const operand_tile *tile = &inputs->tiles[which];
    int64_t number = item * tile->item_step + line;
    double scale = line_scale(inputs, which, line);
    return (line_origin){number % tile->lines,
                         is_flipped(tile, FOR_LINE_SIGNS, number / tile->lines) ? -scale : scale};
}

double inputs_weight(const product_inputs *inputs, int64_t place) {
    double weight = 1;
    for (matrix_name which = MATRIX_A; which < MATRIX_OUT; which++) {
        bool flipped = is_flipped(&inputs->tiles[which], FOR_DEPTH_SIGNS, place / inputs->depth);
        weight *= (flipped ? -1 : 1) * depth_scale(inputs, which, place / SCALE_BLOCK);
    }
    return weight;
}

double inputs_start(const product_inputs *inputs, int64_t item, int64_t row, int64_t column,
                    int part) {
    int64_t index = (item * inputs->product->m + row) * inputs->product->n + column;
    uint64_t word = word_at(&inputs->tiles[part], FOR_STARTS, index);
    return (double)(int64_t)(1 + draw_below(word, START_MOST)) * (word & 1 ? -1 : 1);
}

/* Stores values of the dtype, and spoils `values`. */
static void store_values(const dtype *type, void *elements, int part, scalar *values,
                         int64_t count) {
    for (int64_t i = 0; dtype_is_integer(type) && i < count; i++) {
        values[i].bits = (uint64_t)(int64_t)values[i].real;
    }
    scalars_store(type, elements, part, values, (int)count);
}

typedef struct matrix_filling {
    const product_inputs *inputs;
    matrix_name which;
    bool along_depth; /* an operand's runs are its lines */
    char *encoded[2]; /* its tile in its dtype and layout: as it is, and negated */
} matrix_filling;

/* Each of these writes part of one run, from `first`, and gives the number of elements. */
static int64_t copy_from_tile(const matrix_filling *with, int64_t item, int64_t run, int64_t first,
                              int64_t count, char *to) {
    const operand_tile *tile = &with->inputs->tiles[with->which];
    size_t size = product_type(with->inputs->product, with->which)->size;
    bool along = with->along_depth;
    int64_t length = along ? with->inputs->depth : tile->lines;
    int64_t height = along ? tile->lines : with->inputs->depth;
    run += along ? item * tile->item_step : 0;
    first += along ? 0 : item * tile->item_step;
    bool flipped = is_flipped(tile, along ? FOR_LINE_SIGNS : FOR_DEPTH_SIGNS, run / height);
    int64_t source = run % height * length;
    int64_t repeat = first / length;
    for (int64_t done = 0, at = first % length; done < count; at = 0, repeat++) {
        int64_t taken = shorter(length - at, count - done);
        bool negated =
            flipped != is_flipped(tile, along ? FOR_DEPTH_SIGNS : FOR_LINE_SIGNS, repeat);
        memcpy(to + (size_t)done * size, with->encoded[negated] + (size_t)(source + at) * size,
               (size_t)taken * size);
        done += taken;
    }
    return count;
}

static int64_t write_starts(const matrix_filling *with, int64_t item, int64_t run, int64_t first,
                            int64_t count, char *to) {
    enum { AT_ONCE = 256 };
    const stored_matrix *matrix = &with->inputs->product->matrices[MATRIX_OUT];
    scalar values[AT_ONCE];
    count = shorter(count, AT_ONCE);
    for (int part = 0; part < dtype_parts(matrix->layout.type); part++) {
        for (int64_t i = 0; i < count; i++) {
            values[i].real = inputs_start(with->inputs, item, matrix->by_columns ? first + i : run,
                                          matrix->by_columns ? run : first + i, part);
        }
        store_values(matrix->layout.type, to, part, values, count);
    }
    return count;
}

/* Gaps get all ones, which is a NaN in every float format. */
static void fill_piece(const matrix_filling *with, int64_t first, int64_t count, char *piece) {
    const product_inputs *inputs = with->inputs;
    const stored_matrix *matrix = &inputs->product->matrices[with->which];
    size_t size = matrix->layout.type->size;
    int64_t stride = matrix->batch_stride > 0 ? matrix->batch_stride : INT64_MAX;
    /* Runs across k are often short and many. Once a tile's depth of them has been written with
     * one sign, it is copied whole. */
    bool across = with->which != MATRIX_OUT && !with->along_depth;
    const char *written[2] = {NULL, NULL};
    for (int64_t at = 0, taken = 0; at < count; at += taken) {
        int64_t item = (first + at) / stride;
        int64_t place = (first + at) % stride;
        int64_t run = place / matrix->pitch;
        int64_t inner = place % matrix->pitch;
        char *to = piece + (size_t)at * size;
        if (place == 0) {
            written[0] = written[1] = NULL;
        }
        if (run >= matrix->runs || inner >= matrix->run_length) {
            taken = shorter(shorter(matrix->pitch - inner, stride - place), count - at);
            memset(to, 0xFF, (size_t)taken * size);
            continue;
        }
        if (across && inner == 0 && run % inputs->depth == 0) {
            bool flipped =
                is_flipped(&inputs->tiles[with->which], FOR_DEPTH_SIGNS, run / inputs->depth);
            if (written[flipped] != NULL) {
                int64_t runs = shorter(inputs->depth, matrix->runs - run);
                taken = shorter(runs * matrix->pitch, count - at);
                memcpy(to, written[flipped], (size_t)taken * size);
                continue;
            }
            written[flipped] = to;
        }
        taken = (with->which == MATRIX_OUT ? write_starts : copy_from_tile)(
            with, item, run, inner, shorter(matrix->run_length - inner, count - at), to);
    }
}

static void fill_matrix(void *context, int64_t first, int64_t count, void *chunk) {
    const matrix_filling *with = context;
    size_t size = product_type(with->inputs->product, with->which)->size;
    int64_t piece = BYTES_AT_ONCE / (int64_t)size;
#pragma omp parallel for if (count > 2 * piece)
    for (int64_t start = 0; start < count; start += piece) {
        fill_piece(with, first + start, shorter(piece, count - start),
                   (char *)chunk + (size_t)start * size);
    }
}

/* Stores one part of a tile as it is and negated, transposed unless its runs are its lines. */
WIDE_VECTORS static void encode_tile(const matrix_filling *with, int part, scalar *restrict values,
                                     scalar *restrict negated) {
    const operand_tile *tile = &with->inputs->tiles[with->which];
    const dtype *type = product_type(with->inputs->product, with->which);
    const double *from = tile->values[part];
    int64_t depth = with->inputs->depth;
    int64_t count = tile->lines * depth;
    if (with->along_depth) {
        memcpy(values, from, (size_t)count * sizeof *values);
    }
    for (int64_t x = 0; !with->along_depth && x < depth; x++) {
        for (int64_t line = 0; line < tile->lines; line++) {
            values[x * tile->lines + line].real = from[line * depth + x];
        }
    }
#pragma omp simd
    for (int64_t i = 0; i < count; i++) {
        negated[i].real = isnan(values[i].real) ? values[i].real : -values[i].real;
    }
    store_values(type, with->encoded[0], part, values, count);
    store_values(type, with->encoded[1], part, negated, count);
}

static bool fill_operand(const product_inputs *inputs, trial *run, matrix_name which) {
    const operand_tile *tile = &inputs->tiles[which];
    const dtype *type = product_type(inputs->product, which);
    int64_t count = tile->lines * inputs->depth;
    bool along = inputs->product->matrices[which].by_columns == (which == MATRIX_B);
    scalar *values = run->scratch(run, 2 * count, sizeof *values);
    char *encoded = values != NULL ? run->scratch(run, 2 * count, type->size) : NULL;
    if (encoded == NULL) {
        return false;
    }
    matrix_filling with = {inputs, which, along, {encoded, encoded + (size_t)count * type->size}};
    for (int part = 0; part < dtype_parts(type); part++) {
        encode_tile(&with, part, values, values + count);
    }
    return run->fill(run, (int)which, fill_matrix, &with);
}

static int64_t blocks_in(int64_t length) {
    return length / SCALE_BLOCK + (length % SCALE_BLOCK != 0);
}

view inputs_scales_view(const matrix_product *product, matrix_name which) {
    bool by_block = product->scales == SCALES_BLOCK;
    int64_t blocks = by_block ? blocks_in(product->k) : 1;
    int64_t lines = product->scales == SCALES_TENSOR ? 1
                    : which == MATRIX_A              ? product->m
                    : by_block                       ? blocks_in(product->n)
                                                     : product->n;
    const int64_t shape[] = {blocks, lines, blocks};
    return view_dense(&dtypes[DTYPE_F32], 2, shape + (which == MATRIX_A));
}

static void fill_scales(void *context, int64_t first, int64_t count, void *chunk) {
    const matrix_filling *with = context;
    const matrix_product *product = with->inputs->product;
    int64_t width = inputs_scales_view(product, with->which).shape[1];
    int64_t step = product->scales == SCALES_BLOCK ? SCALE_BLOCK : 1;
    for (int64_t i = first; i < first + count; i++) {
        int64_t line = with->which == MATRIX_A ? i / width : i % width * step;
        int64_t block = with->which == MATRIX_A ? i % width : i / width;
        ((float *)chunk)[i - first] = (float)(line_scale(with->inputs, with->which, line) *
                                              depth_scale(with->inputs, with->which, block));
    }
}

bool inputs_fill(const product_inputs *inputs, trial *run) {
    bool filled = true;
    for (matrix_name which = MATRIX_A; filled && which < MATRIX_OUT; which++) {
        matrix_filling scales = {.inputs = inputs, .which = which};
        filled = fill_operand(inputs, run, which) &&
                 (inputs->product->scales == SCALES_NONE ||
                  run->fill(run, MATRIX_COUNT + (int)which, fill_scales, &scales));
    }
    matrix_filling starts = {.inputs = inputs, .which = MATRIX_OUT};
    return filled &&
           (inputs->product->beta == 0 || run->fill(run, MATRIX_OUT, fill_matrix, &starts));
}
