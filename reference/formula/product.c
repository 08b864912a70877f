/* Matrix products. The ordinary factors are multiplied as matrices of values and of bounds, and the
 * few that are infinite, NaN or in doubt go through interval arithmetic. */
#include "core/memory.h"
#include "reference/formula/elementwise.h"
#include "reference/formula/stretches.h"
#include "reference/formula/total.h"
#include "reference/wide_vectors.h"

#include <stdlib.h>

typedef struct product_sums {
    int64_t matrices, rows, columns;
    int64_t doubles; /* in the one block that starts at `value` */
    /* For each element. `totals` takes the unusual terms, and MPFR's sum of the others. */
    double *value, *passed, *size;
    running_total *totals;
    /* For each row of the left operand and each column of the right: how many factors are not zero,
     * and zero while all are exact whole numbers. */
    double *row_terms, *row_inexact, *column_terms, *column_inexact;
} product_sums;

static bool is_unusual(const tile *factors, int64_t i) {
    return !isfinite(factors->value[i]) || tile_doubts(factors, i) != 0;
}

WIDE_VECTORS static bool are_finite(const double *value, int64_t count) {
    double zero = 0;
#pragma omp simd reduction(+ : zero)
    for (int64_t i = 0; i < count; i++) {
        zero += value[i] * 0;
    }
    return zero == 0;
}

/* The factors with zeros for the unusual ones; the same tile if there are none. */
static tile *usual_factors(tile *factors) {
    if (!factors->has_doubts && are_finite(factors->value, factors->count)) {
        return tile_share(factors);
    }
    tile *usual = tile_clone(factors);
    for (int64_t i = 0; i < usual->count; i++) {
        if (is_unusual(factors, i)) {
            tile_store_span(usual, i, span_of(0), INFINITY);
        }
    }
    return usual;
}

/* Of matrix `matrix`, whose factors start at `a` and `b`. */
WIDE_VECTORS static void multiply_matrices(const product_sums *sums, int64_t matrix, int64_t length,
                                           const tile *left, const tile *right) {
    int64_t columns = sums->columns;
    for (int64_t k = 0; k < length; k++) {
        const double *b = right->value + (matrix * length + k) * columns;
        const double *b_bound = right->bound + (matrix * length + k) * columns;
        double *terms = sums->column_terms + matrix * columns;
        double *inexact = sums->column_inexact + matrix * columns;
#pragma omp simd
        for (int64_t j = 0; j < columns; j++) {
            terms[j] += fabs(b[j]) + b_bound[j] > 0 ? 1 : 0;
            inexact[j] += b_bound[j] + fraction_of(fabs(b[j]));
        }
    }
    for (int64_t row = matrix * sums->rows; row < (matrix + 1) * sums->rows; row++) {
        double *value = sums->value + row * columns;
        double *passed = sums->passed + row * columns;
        double *size = sums->size + row * columns;
        for (int64_t k = 0; k < length; k++) {
            double a = left->value[row * length + k];
            double a_bound = left->bound[row * length + k];
            double a_size = fabs(a);
            if (a_size + a_bound == 0) {
                continue;
            }
            sums->row_terms[row] += 1;
            sums->row_inexact[row] += a_bound + fraction_of(a_size);
            const double *b = right->value + (matrix * length + k) * columns;
            const double *b_bound = right->bound + (matrix * length + k) * columns;
#pragma omp simd
            for (int64_t j = 0; j < columns; j++) {
                value[j] += a * b[j];
                passed[j] += a_bound * (fabs(b[j]) + b_bound[j]) + a_size * b_bound[j];
                size[j] += a_size * fabs(b[j]);
            }
        }
    }
}

static void multiply_precisely(const product_sums *sums, int64_t length, const tile *left,
                               const tile *right) {
    MPFR_DECL_INIT(sum, PRECISE_BITS);
    mpfr_t views[2];
    for (int64_t row = 0; row < sums->matrices * sums->rows; row++) {
        const precise_real *b = right->precise + row / sums->rows * length * sums->columns;
        for (int64_t j = 0; j < sums->columns; j++) {
            precise_real *total = &sums->totals[row * sums->columns + j].precise;
            mpfr_set(sum, precise_view(total, views[0]), MPFR_RNDN);
            for (int64_t k = 0; k < length; k++) {
                mpfr_fma(sum, precise_view(&left->precise[row * length + k], views[0]),
                         precise_view(&b[k * sums->columns + j], views[1]), sum, MPFR_RNDN);
            }
            precise_store(total, sum);
        }
    }
}

static void add_unusual_terms(const product_sums *sums, const arithmetic *rules, int64_t length,
                              const tile *left, const tile *right) {
    const unsigned anything = DOUBT_ABOVE | DOUBT_BELOW;
    tile *term = tile_new(1, left->precise != NULL);
    for (int64_t row = 0; row < sums->matrices * sums->rows; row++) {
        for (int64_t j = 0; j < sums->columns; j++) {
            running_total *total = &sums->totals[row * sums->columns + j];
            for (int64_t k = 0; k < length && !(total->marks & TOTAL_HAS_NAN) &&
                                (total->marks & anything) != anything;
                 k++) {
                int64_t a = row * length + k;
                int64_t b = (row / sums->rows * length + k) * sums->columns + j;
                if (is_unusual(left, a) || is_unusual(right, b)) {
                    span product = span_multiply(tile_span(left, a), tile_span(right, b));
                    bool is_certain = isinf(left->value[a]) || isinf(right->value[b]);
                    term->value[0] = left->value[a] * right->value[b];
                    tile_make_exact(term);
                    tile_store_span(term, 0, is_certain ? product : span_overflowed(product),
                                    rules->largest);
                    total_add(total, rules, term, 0, 1, 1);
                    total->inexact += 1;
                }
            }
        }
    }
    tile_release(term);
}

static tile *fetch_factors(formula_evaluator *evaluator, const graph_step *operand,
                           const arithmetic *rules, const box *part) {
    tile *factors = evaluate(evaluator, operand, part);
    if (!rules->cuts_factors || rules->roundoff == 0) {
        return factors;
    }
    tile *cut = tile_clone(factors);
    arithmetic tf32 = arithmetic_of_tf32();
    elementwise_round(cut, &tf32);
    tile_release(factors);
    return cut;
}

static tile *store_products(const product_sums *sums, const graph_step *at, const arithmetic *rules,
                            int64_t length, bool with_mpfr) {
    tile *made = tile_new(sums->matrices * sums->rows * sums->columns, with_mpfr);
    for (int64_t row = 0, i = 0; row < sums->matrices * sums->rows; row++) {
        int64_t column = row / sums->rows * sums->columns;
        for (int64_t j = 0; j < sums->columns; j++, i++, column++) {
            running_total *total = &sums->totals[i];
            /* The magnitudes' sum and the signed sum tell how much lies on each side of zero. */
            double size = sums->size[i];
            total->value += sums->value[i];
            total->passed += sums->passed[i];
            total->above += greater_of((size + sums->value[i]) / 2, 0) + sums->passed[i];
            total->below += greater_of((size - sums->value[i]) / 2, 0) + sums->passed[i];
            total->terms += lesser_of(sums->row_terms[row], sums->column_terms[column]);
            total->inexact +=
                sums->row_inexact[row] + sums->column_inexact[column] + (size > rules->whole_limit);
            total->marks |= isfinite(size + sums->passed[i]) ? 0 : DOUBT_ABOVE | DOUBT_BELOW;
            total_store(total, at, rules, length, made, i);
        }
    }
    return made;
}

typedef struct multiplying {
    const graph_step *at;
    const arithmetic *rules;
    const box *part;
    bool with_mpfr;
} multiplying;

static void *start_sums(const void *context) {
    const multiplying *job = context;
    const box *part = job->part;
    int64_t count = box_size(part);
    product_sums *sums = memory_array(1, sizeof *sums);
    sums->rows = part->count[part->rank - 2];
    sums->columns = part->count[part->rank - 1];
    int64_t all_rows = count / sums->columns;
    int64_t all_columns = count / sums->rows;
    sums->matrices = all_rows / sums->rows;
    sums->totals = total_start(count, job->with_mpfr);
    sums->doubles = 3 * count + 2 * all_rows + 2 * all_columns;
    sums->value = memory_array((size_t)sums->doubles, sizeof(double));
    sums->passed = sums->value + count;
    sums->size = sums->passed + count;
    sums->row_terms = sums->size + count;
    sums->row_inexact = sums->row_terms + all_rows;
    sums->column_terms = sums->row_inexact + all_rows;
    sums->column_inexact = sums->column_terms + all_columns;
    return sums;
}

static void free_sums(product_sums *sums) {
    free(sums->value);
    free(sums->totals);
    free(sums);
}

static void multiply_stretch(formula_evaluator *evaluator, const void *context, int64_t start,
                             int64_t count, void *states) {
    const multiplying *job = context;
    const product_sums *sums = states;
    int last = job->part->rank - 1;
    int64_t lines = sums->matrices * (sums->rows > sums->columns ? sums->rows : sums->columns);
    int64_t stride = TILE_SIZE;
    while (stride > 1 && stride * lines > FETCH_MAX) {
        stride /= 2;
    }
    for (int64_t first = start; first < start + count; first += stride) {
        int64_t taken = lesser_count(stride, start + count - first);
        box left_box = box_along(job->part, last, first, taken);
        box right_box = box_along(job->part, last - 1, first, taken);
        tile *left = fetch_factors(evaluator, job->at->operands[0], job->rules, &left_box);
        tile *right = fetch_factors(evaluator, job->at->operands[1], job->rules, &right_box);
        tile *usual_left = usual_factors(left);
        tile *usual_right = usual_factors(right);
        for (int64_t matrix = 0; matrix < sums->matrices; matrix++) {
            multiply_matrices(sums, matrix, taken, usual_left, usual_right);
        }
        if (left->precise != NULL) {
            multiply_precisely(sums, taken, usual_left, usual_right);
        }
        if (usual_left != left || usual_right != right) {
            add_unusual_terms(sums, job->rules, taken, left, right);
        }
        tile_release(usual_right);
        tile_release(usual_left);
        tile_release(right);
        tile_release(left);
    }
}

static void join_sums(const void *context, void *states, void *later) {
    product_sums *sums = states;
    product_sums *other = later;
    for (int64_t i = 0; i < sums->doubles; i++) {
        sums->value[i] += other->value[i];
    }
    totals_join(sums->totals, other->totals, box_size(((const multiplying *)context)->part));
    free_sums(other);
}

tile *evaluate_matmul(formula_evaluator *evaluator, const graph_step *at, const arithmetic *rules,
                      const box *part) {
    multiplying product = {at, rules, part, evaluator->settings.with_mpfr};
    stretch_job job = {.length = at->operands[0]->shape.axes[part->rank - 1].extent,
                       .results = box_size(part),
                       .shortest = TILE_SIZE,
                       .context = &product,
                       .start = start_sums,
                       .take = multiply_stretch,
                       .join = join_sums};
    product_sums *sums = start_sums(&product);
    stretches_take(evaluator, &job, sums);
    tile *made = store_products(sums, at, rules, job.length, product.with_mpfr);
    free_sums(sums);
    return made;
}
