#include "suites/families/tensor/survey.h"

#include "core/counts.h"
#include "core/memory.h"
#include "reference/draws.h"

#include <math.h>

enum {
    ROOM = 1 << 22,
    PIECES_AT_ONCE = 1024,
    PIECE_WORK = 1 << 18, /* about a millisecond */
    LEAST_PIECE_WORK = 1 << 15,
    PIECES_WANTED = 16,
    LONGEST_PIECE = 1 << 18,
    BLOCK = 1 << 13
};

typedef struct output_piece {
    int64_t first, count;
    int64_t place; /* among the elements that were read */
} output_piece;

typedef struct output_survey {
    const surveyor *with;
    const formula_settings *settings;
    int output;
    /* One for each thread that has had a piece, kept so that it remembers its sums. */
    formula_evaluator *evaluators[PIECES_AT_ONCE];
    /* If pieces are parts of long rows, this goes ahead and sums those on all cores. Each piece
     * then has an evaluator of its own, which starts from what this knows. */
    formula_evaluator *scout;
    output_piece pieces[PIECES_AT_ONCE];
    int piece_count;
    int64_t taken;
} output_survey;

bool surveyor_start(surveyor *self, trial *run, const fitted_case *fit) {
    *self = (surveyor){.run = run, .fit = fit, .room = 1};
    for (int i = 0; i < fit->op->output_count; i++) {
        int64_t count = at_most(fit->outputs[i].count, ROOM);
        self->room = count > self->room ? count : self->room;
    }
    self->elements = run->scratch(run, self->room, sizeof(double));
    return self->elements != NULL;
}

static bool read_at(const surveyor *self, int output, int64_t first, int64_t count, int64_t place) {
    size_t size = self->fit->outputs[output].layout.type->size;
    return self->run->read(self->run, self->fit->op->input_count + output, first, count,
                           (char *)self->elements + (size_t)place * size);
}

bool survey_read(const surveyor *self, int output, int64_t first, int64_t count, double *values) {
    if (!read_at(self, output, first, count, 0)) {
        return false;
    }
    values_load(self->fit->outputs[output].layout.type, self->elements, count, values);
    return true;
}

static void judge_piece(const surveyor *with, formula_evaluator *evaluator, int output,
                        output_piece piece, formula_tally *tally) {
    const fitted_tensor *tensor = &with->fit->outputs[output];
    const dtype *type = tensor->layout.type;
    int64_t block = tensor->row <= BLOCK ? BLOCK - BLOCK % tensor->row : BLOCK;
    for (int64_t done = 0; done < piece.count; done += block) {
        double got[BLOCK];
        int64_t count = at_most(piece.count - done, block);
        values_load(type, (char *)with->elements + (size_t)(piece.place + done) * type->size, count,
                    got);
        formula_judge(evaluator, output, piece.first + done, count, got, tally);
    }
}

static void scout_pieces(output_survey *state) {
    for (int i = 0; i < state->piece_count; i++) {
        output_piece piece = state->pieces[i];
        double ignored = 0;
        formula_values(state->scout, state->output, piece.first, 1, &ignored);
        formula_values(state->scout, state->output, piece.first + piece.count - 1, 1, &ignored);
        formula_evaluator_free(state->evaluators[i]);
        state->evaluators[i] = formula_evaluator_fork(state->scout);
    }
}

static bool judge_pieces(output_survey *state, formula_tally *tally) {
    const output_piece *pieces = state->pieces;
    for (int start = 0, end = 1; start < state->piece_count; start = end++) {
        int64_t count = pieces[start].count;
        for (; end < state->piece_count && pieces[end].first == pieces[start].first + count;
             end++) {
            count += pieces[end].count;
        }
        if (!read_at(state->with, state->output, pieces[start].first, count, pieces[start].place)) {
            return false;
        }
    }
    if (state->scout != NULL) {
        scout_pieces(state);
    }
    int claimed = 0;
#pragma omp parallel if (state->piece_count > 1)
    {
        formula_evaluator **mine = NULL;
        formula_tally part = {0};
#pragma omp for schedule(static) nowait
        for (int i = 0; i < state->piece_count; i++) {
            if (state->scout != NULL) {
                mine = &state->evaluators[i];
            } else if (mine == NULL) {
                mine = &state->evaluators[__atomic_fetch_add(&claimed, 1, __ATOMIC_RELAXED)];
            }
            if (*mine == NULL) {
                *mine = formula_evaluator_new(state->with->fit->plan, state->settings);
            }
            judge_piece(state->with, *mine, state->output, pieces[i], &part);
        }
#pragma omp critical
        formula_tally_merge(tally, &part);
    }
    state->piece_count = 0;
    state->taken = 0;
    return true;
}

/* Whole rows where they fit, since a piece that starts inside a row pays for all of it. */
static int64_t piece_length(const fitted_case *fit, int output, double work) {
    const fitted_tensor *tensor = &fit->outputs[output];
    double each = fmax(formula_work(fit->plan) / (double)tensor->count, 1);
    double alone = formula_element_work(fit->plan, output);
    int64_t length = (int64_t)fmin(fmax(fmax(work, alone) / each, 1), LONGEST_PIECE);
    bool rows_matter = alone > 4 * each || tensor->row <= length;
    if (!rows_matter || tensor->row > LONGEST_PIECE) {
        return length;
    }
    return length > tensor->row ? length - length % tensor->row : tensor->row;
}

/* Whether a piece is the first or the last, or one in which an index into the output, into an input
 * or into the batch passes a power of two at which an integer type ends. */
static bool is_at_edge(const fitted_case *fit, int output, int64_t first, int64_t end) {
    static const double limits[] = {0x1p15, 0x1p16, 0x1p24, 0x1p29, 0x1p30, 0x1p31, 0x1p32};
    double count = (double)fit->outputs[output].count;
    bool found = first == 0 || end == fit->outputs[output].count;
    for (int i = -2; !found && i < fit->op->input_count; i++) {
        double scale =
            (i == -2 ? count : (double)(i < 0 ? fit->batch : fit->inputs[i].count)) / count;
        for (size_t k = 0; k < COUNT_OF(limits); k++) {
            found = found ||
                    ((double)first * scale <= limits[k] + 1 && (double)end * scale >= limits[k]);
        }
    }
    return found;
}

bool survey_output(const surveyor *self, const formula_settings *settings, double work, int output,
                   formula_tally *tally) {
    const fitted_case *fit = self->fit;
    int64_t total = fit->outputs[output].count;
    if (total == 0) {
        return true;
    }
    output_survey state = {.with = self, .settings = settings, .output = output};
    /* A case of a few milliseconds is worth sharing too. */
    double piece_work =
        fmin(fmax(formula_work(fit->plan) / PIECES_WANTED, LEAST_PIECE_WORK), PIECE_WORK);
    int64_t length =
        piece_length(fit, output, settings->with_mpfr ? PIECE_WORK / 64.0 : piece_work);
    double alone = formula_element_work(fit->plan, output);
    double share = work / formula_work(fit->plan);
    if (share < 1) {
        double each = formula_work(fit->plan) / (double)total;
        share /= 1 + alone / (each * (double)length);
    }
    int64_t row = fit->outputs[output].row;
    if (row > length && row > LONGEST_PIECE && alone >= (double)row) {
        state.scout = formula_evaluator_new(fit->plan, settings);
    }
    bool read = true;
    for (int64_t first = 0; read && first < total; first += length) {
        int64_t count = at_most(total - first, length);
        if (share < 1 &&
            draw_unit(draws_at(self->run->seed, 1, (uint64_t)first).word[0]) >= share &&
            !is_at_edge(fit, output, first, first + count)) {
            continue;
        }
        if (state.piece_count == PIECES_AT_ONCE || state.taken + count > self->room) {
            read = judge_pieces(&state, tally);
        }
        if (read) {
            state.pieces[state.piece_count++] = (output_piece){first, count, state.taken};
            state.taken += count;
        }
    }
    read = read && judge_pieces(&state, tally);
    formula_evaluator_free(state.scout);
    for (int i = 0; i < PIECES_AT_ONCE && state.evaluators[i] != NULL; i++) {
        formula_evaluator_free(state.evaluators[i]);
    }
    return read;
}

bool survey_sample(const surveyor *self, const formula_settings *settings, double work, int output,
                   formula_tally *tally) {
    const fitted_case *fit = self->fit;
    int64_t total = fit->outputs[output].count;
    draws drawn = draws_at(self->run->seed, 2, (uint64_t)output);
    double alone = formula_element_work(fit->plan, output);
    /* However rarely it came up, a sample of a very long row would be felt. */
    if (total == 0 || draw_unit(drawn.word[0]) * alone > work || alone > 100 * work) {
        return true;
    }
    double each = fmax(formula_work(fit->plan) / (double)total, 1);
    int64_t count = at_most((int64_t)fmax(work / each, 1), total);
    int64_t first = (int64_t)draw_below(drawn.word[1], (uint64_t)(total - count + 1));
    if (!read_at(self, output, first, count, 0)) {
        return false;
    }
    formula_evaluator *evaluator = formula_evaluator_new(fit->plan, settings);
    judge_piece(self, evaluator, output, (output_piece){first, count, 0}, tally);
    formula_evaluator_free(evaluator);
    return true;
}
