/* The cells and operands of an atomics case. */
#include "suites/families/atomics/case.h"

#include "core/memory.h"
#include "reference/draws.h"

#include <math.h>

enum { STREAM_CELLS, STREAM_UPDATES, STREAM_RING };

/* Compare-and-swap goes round a ring of values, so that in any order a fifth of the swaps succeed.
 */
enum { RING_SIZE = 5 };

/* Four sizes, each with both signs. NaNs come last. */
enum { EDGE_VALUES = 8 };

typedef struct ingredients {
    const atomics_case *spec;
    const dtype *real;
    uint64_t seed;
    uint64_t ring[2][RING_SIZE];
    uint64_t edges[EDGE_VALUES];
} ingredients;

/* Where an operand goes. */
typedef struct operand_place {
    int64_t update; /* among those of its cell */
    int64_t cell;
    int part;
} operand_place;

static bool is_ordinary(const atomics_case *spec) {
    return spec->data == ATOMICS_EXACT || spec->data == ATOMICS_RANDOM;
}

static uint64_t sign_bit(const dtype *real) {
    return UINT64_C(1) << (8 * real->size - 1);
}

static uint64_t quiet_nan(const dtype *real, uint64_t payload) {
    return atomic_bits(real, INFINITY) | UINT64_C(1) << (real->precision - 2) | payload;
}

static void choose_edges(ingredients *from) {
    uint64_t one = atomic_bits(from->real, 1);
    uint64_t infinity = atomic_bits(from->real, INFINITY);
    uint64_t least_normal = UINT64_C(1) << (from->real->precision - 1);
    const uint64_t sizes[][EDGE_VALUES / 2] = {
        [ATOMICS_SPECIAL] = {0, one, infinity - 1, infinity},
        [ATOMICS_NAN] = {0, one, atomic_bits(from->real, 2.5), quiet_nan(from->real, 0x123)},
        [ATOMICS_SUBNORMAL] = {0, 1, least_normal - 3, least_normal},
    };
    for (int i = 0; i < EDGE_VALUES; i++) {
        from->edges[i] = sizes[from->spec->data][i / 2] | (i % 2 == 1 ? sign_bit(from->real) : 0);
    }
}

/* For what must stay untouched: values that adding zero, flushing or converting would change. */
static uint64_t fragile_value(const dtype *real, int64_t position) {
    const uint64_t values[] = {sign_bit(real), atomic_bits(real, INFINITY) | 0x155, 3,
                               atomic_bits(real, -7.3), quiet_nan(real, 0x2AA)};
    return values[(size_t)position % COUNT_OF(values)];
}

/* In f64 the integer is scaled to one that f32 cannot hold. */
static uint64_t exact_value(const ingredients *from, int64_t integer) {
    return atomic_bits(from->real,
                       (double)integer * (from->real->id == DTYPE_F64 ? 0x1p26 + 1 : 1));
}

/* Of either sign, across eight binades. */
static uint64_t random_value(const ingredients *from, uint64_t word) {
    return atomic_bits(from->real, (2 * draw_unit(word) - 1) * (double)(1 << (word & 7)));
}

/* Operands of min and max improve from step to step: unordered ones would soon stop changing the
 * cell. Exact ones cross zero halfway, and random ones are all negative. `progress` is in steps. */
static uint64_t ramp_value(const ingredients *from, double progress) {
    const atomics_case *spec = from->spec;
    double height = progress - (double)spec->steps / 2;
    height = spec->operation == ATOMIC_MAX ? height : -height;
    if (spec->data == ATOMICS_EXACT) {
        return exact_value(from, (int64_t)(64 * height * (double)spec->threads));
    }
    return atomic_bits(from->real, height - (double)spec->steps - 4);
}

static uint64_t start_value(const ingredients *from, operand_place at, uint64_t word) {
    const atomics_case *spec = from->spec;
    if (!is_ordinary(spec)) {
        return from->edges[(at.cell + at.part) % EDGE_VALUES];
    }
    if (spec->operation == ATOMIC_CAS) {
        return from->ring[at.part][at.cell % RING_SIZE];
    }
    if (atomic_is_extreme(spec->operation)) {
        return ramp_value(from, draw_unit(word));
    }
    return spec->data == ATOMICS_EXACT ? exact_value(from, (int64_t)draw_below(word, 2001) - 1000)
                                       : random_value(from, word);
}

static uint64_t edge_operand(const ingredients *from, operand_place at, uint64_t word) {
    const atomics_case *spec = from->spec;
    /* The first updates of 64 cells bring every pair of values together. */
    if (at.update == 0) {
        return from->edges[at.cell / EDGE_VALUES % EDGE_VALUES];
    }
    /* Where a NaN would stay for good, it is rare enough to arrive in the midst of other updates.
     */
    bool spares_nan = spec->data == ATOMICS_NAN &&
                      (atomic_is_sum(spec->operation) || atomic_is_extreme(spec->operation)) &&
                      draw_below(word, (uint64_t)atomics_cell_updates(spec)) > 2;
    return from->edges[word % (spares_nan ? EDGE_VALUES - 2 : EDGE_VALUES)];
}

static uint64_t operand_value(const ingredients *from, operand_place at, uint64_t word) {
    const atomics_case *spec = from->spec;
    if (!is_ordinary(spec)) {
        return edge_operand(from, at, word);
    }
    if (atomic_is_extreme(spec->operation)) {
        return ramp_value(from, (double)(at.update % spec->steps) + 2 * draw_unit(word));
    }
    if (spec->data == ATOMICS_RANDOM) {
        return random_value(from, word);
    }
    /* One sign in each part, so that lost updates cannot cancel. */
    int64_t most = ATOMICS_CELL_UPDATES_MAX;
    most /= atomic_is_sum(spec->operation) ? atomics_cell_updates(spec) : 1;
    int64_t size = 1 + (int64_t)draw_below(word, (uint64_t)most);
    return exact_value(from, at.part == 0 ? size : -size);
}

static void make_swap(const ingredients *from, const atomics_tensors *tensors, int64_t index,
                      const draws *drawn) {
    const atomics_case *spec = from->spec;
    uint64_t link = draw_below(drawn->word[2], RING_SIZE);
    for (int part = 0; part < 2; part++) {
        uint64_t expected = from->edges[(drawn->word[3] >> 8 * part) % EDGE_VALUES];
        if (is_ordinary(spec)) {
            /* Now and then only one part matches, which a whole-value swap must refuse. */
            bool near_miss = drawn->word[3] % 16 == (uint64_t)part;
            expected = from->ring[part][(link + (near_miss ? 2 : 0)) % RING_SIZE];
            atomics_store(spec, tensors->operands, index, part,
                          from->ring[part][(link + 1) % RING_SIZE]);
        } else if (drawn->word[2] % 2 == 0) {
            int64_t position = view_position(&spec->cell_view, index % spec->cells);
            expected = atomics_load(spec, tensors->start, position, part);
        }
        atomics_store(spec, tensors->expected, index, part, expected);
    }
}

static void make_cells(const ingredients *from, const atomics_tensors *tensors) {
    const atomics_case *spec = from->spec;
    int64_t span = view_span(&spec->cell_view);
    for (int64_t position = 0; position < span; position++) {
        atomics_store(spec, tensors->start, position, 0, fragile_value(from->real, position));
        atomics_store(spec, tensors->start, position, 1, fragile_value(from->real, position));
    }
    bool given = case_has(spec->subject, "values");
    case_elements(spec->subject, "values", spec->type, tensors->end);
    for (int64_t cell = 0; cell < spec->cells; cell++) {
        draws drawn = draws_at(from->seed, STREAM_CELLS, (uint64_t)cell);
        int64_t position = view_position(&spec->cell_view, cell);
        for (int part = 0; part < 2; part++) {
            if (given || (part >= spec->first_part && part <= spec->last_part)) {
                operand_place at = {.cell = cell, .part = part};
                atomics_store(spec, tensors->start, position, part,
                              given ? atomics_load(spec, tensors->end, cell, part)
                                    : start_value(from, at, drawn.word[part]));
            }
        }
    }
}

static void make_operands(const ingredients *from, const atomics_tensors *tensors) {
    const atomics_case *spec = from->spec;
    int64_t index = 0;
    for (int64_t update = 0; update < atomics_cell_updates(spec); update++) {
        for (int64_t cell = 0; cell < spec->cells; cell++, index++) {
            draws drawn = draws_at(from->seed, STREAM_UPDATES, (uint64_t)index);
            for (int part = 0; part < 2; part++) {
                operand_place at = {update, cell, part};
                atomics_store(spec, tensors->operands, index, part,
                              operand_value(from, at, drawn.word[part]));
            }
            if (spec->operation == ATOMIC_CAS) {
                make_swap(from, tensors, index, &drawn);
            }
        }
    }
}

/* With the table's operand, every swap expects what its cell starts with. */
static void repeat_operand(const atomics_case *spec, const atomics_tensors *tensors) {
    element operand;
    case_elements(spec->subject, "operand", spec->type, &operand);
    for (int64_t index = 0; index < atomics_updates(spec); index++) {
        int64_t position = view_position(&spec->cell_view, index % spec->cells);
        for (int part = 0; part < 2; part++) {
            const unsigned char *given = operand.bytes + part * spec->type->component->size;
            atomics_store(spec, tensors->operands, index, part,
                          element_load_bits(spec->type->component, given));
            if (spec->operation == ATOMIC_CAS) {
                atomics_store(spec, tensors->expected, index, part,
                              atomics_load(spec, tensors->start, position, part));
            }
        }
    }
}

void atomics_make_inputs(const atomics_case *spec, uint64_t seed, const atomics_tensors *tensors) {
    ingredients from = {.spec = spec, .real = spec->type->component, .seed = seed};
    choose_edges(&from);
    for (int link = 0; link < RING_SIZE; link++) {
        draws drawn = draws_at(seed, STREAM_RING, (uint64_t)link);
        for (int part = 0; part < 2; part++) {
            from.ring[part][link] = spec->data == ATOMICS_EXACT
                                        ? exact_value(&from, part == 0 ? link + 1 : -link - 11)
                                        : random_value(&from, drawn.word[part]);
        }
    }
    make_cells(&from, tensors);
    if (case_has(spec->subject, "operand")) {
        repeat_operand(spec, tensors);
    } else {
        make_operands(&from, tensors);
    }
}

bool atomics_inputs_show_overlap(const atomics_case *spec) {
    return is_ordinary(spec) && (!spec->pinned || atomic_is_sum(spec->operation));
}
