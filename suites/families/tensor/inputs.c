#include "suites/families/tensor/inputs.h"

#include "core/memory.h"
#include "reference/draws.h"
#include "reference/scalars.h"
#include "reference/wide_vectors.h"
#include "suites/families/tensor/kinds.h"

#include <math.h>
#include <stdlib.h>

/* The leading inputs are the batched ones that hold real numbers or, failing those, the largest in
 * rank. The others are weights and tables, in which one hostile value would spoil every row. */
static void choose_leads(input_source *source) {
    const fitted_case *fit = source->fit;
    int standing[TENSOR_INPUTS_MAX];
    int best = 1;
    for (int i = 0; i < fit->op->input_count; i++) {
        const fitted_tensor *input = &fit->inputs[i];
        standing[i] = fit->op->domains[i].kind >= DOMAIN_INDEX ? 0
                      : input->batched                         ? VIEW_RANK_MAX + 2
                                                               : input->layout.rank + 1;
        best = standing[i] > best ? standing[i] : best;
    }
    for (int i = 0; i < fit->op->input_count; i++) {
        source->leads[i] = standing[i] == best;
        source->lead_count += source->leads[i];
    }
}

/* The nearest value of the dtype in the direction of `inwards`, which is 1 or -1. */
static double round_inwards(const dtype *type, double limit, double inwards) {
    double spacing = dtype_is_integer(type) ? 1 : real_spacing(type, limit);
    return inwards * ceil(inwards * limit / spacing) * spacing;
}

static void set_range(input_source *source, int input) {
    const test_case *subject = source->fit->subject;
    const input_domain *domain = &source->fit->op->domains[input];
    const dtype *type = source->fit->inputs[input].layout.type;
    bool whole = dtype_is_integer(type);
    double most = whole ? 100 : float_largest(type);
    double least = type->kind == KIND_UNSIGNED ? 0 : -most;
    if (domain->kind == DOMAIN_POSITIVE) {
        least = whole ? 1 : fmax(real_least_normal(type), 0x1p-60);
    } else if (domain->kind == DOMAIN_BETWEEN) {
        least = round_inwards(type, phrase_value(domain->least, subject), 1);
        most = round_inwards(type, phrase_value(domain->most, subject), -1);
    } else if (domain->kind == DOMAIN_INDEX) {
        least = 0;
        most = phrase_value(domain->most, subject) - 1;
    }
    source->least[input] = least;
    source->most[input] = most;
    source->ignored[input] = domain->has_ignored ? phrase_value(domain->ignored, subject) : 0;
}

input_source input_source_for(const fitted_case *fit, uint64_t seed) {
    const test_case *subject = fit->subject;
    input_source source = {
        .fit = fit, .kind = data_kind_named(case_text(subject, "data")), .lost_index = -1};
    choose_leads(&source);
    for (int i = 0; i < fit->op->input_count; i++) {
        source.keys[i] = draws_at(seed, 0, (uint64_t)i).word[0];
        set_range(&source, i);
    }
    if (case_has(subject, "values")) {
        const fitted_tensor *first = &fit->inputs[0];
        source.given[0] = memory_array((size_t)first->count + 1, first->layout.type->size);
        source.any_given = true;
        case_elements(subject, "values", first->layout.type, source.given[0]);
    }
    return source;
}

void input_source_free(input_source *source) {
    for (int i = 0; i < TENSOR_INPUTS_MAX; i++) {
        free(source->given[i]);
        source->given[i] = NULL;
    }
}

/* The sum of three uniform numbers is near enough to normal, and comes out the same everywhere. The
 * last term fills the bits below theirs. */
WIDE_VECTORS static void draw_normal(uint64_t key, int64_t first, int64_t count, double *values) {
#pragma omp simd
    for (int64_t i = 0; i < count; i++) {
        uint64_t word = data_word(key, first + i);
        uint64_t sum = (word & 0x1FFFFF) + (word >> 21 & 0x1FFFFF) + (word >> 43);
        double whole = (scalar){.bits = sum | UINT64_C(0x433) << 52}.real - (0x1p52 + 0x3p20);
        double part = (scalar){.bits = word >> 12 | UINT64_C(0x3FF) << 52}.real - 1;
        values[i] = (whole + part) * 0x1p-20;
    }
}

/* Brings finite values into a range, and rounds them to a float dtype. */
WIDE_VECTORS static void round_into(const dtype *type, double least, double most, int64_t count,
                                    double *values) {
    double scale = type->id == DTYPE_F64 ? 0 : 1.5 * real_power(53 - type->precision);
    double least_normal = real_least_normal(type);
#pragma omp simd
    for (int64_t i = 0; i < count; i++) {
        double value = values[i] < least ? least : values[i];
        value = value > most ? most : value;
        double power = (scalar){.bits = (scalar){.real = value}.bits & UINT64_C(0x7FF) << 52}.real;
        double shift = (power > least_normal ? power : least_normal) * scale;
        values[i] = fabs(values[i]) < INFINITY ? value + shift - shift : values[i];
    }
}

static void plant(const line_planting *planted, const data_run *run) {
    int64_t end = run->position + run->count;
    memset(run->values, 0, (size_t)run->count * sizeof *run->values);
    for (int64_t start = run->position - run->position % planted->gap; start < end;
         start += planted->gap) {
        int64_t stop = start + planted->gap < run->length ? start + planted->gap : run->length;
        const int64_t tall[] = {data_edge(data_word(run->line_key, start), start, stop), 0,
                                run->length - 1};
        for (size_t i = 0; i < COUNT_OF(tall); i++) {
            if (tall[i] >= run->position && tall[i] < end) {
                run->values[tall[i] - run->position] = planted->height;
            }
        }
    }
}

static void shape_lines(const input_source *source, int input, int64_t first, int64_t count,
                        double *values) {
    const fitted_tensor *tensor = &source->fit->inputs[input];
    int64_t step = tensor->line_step;
    data_run run = {
        .type = tensor->layout.type,
        .key = ~source->keys[input],
        .length = tensor->line,
        .may_be_special =
            source->fit->op->domains[input].kind == DOMAIN_ANY && tensor->layout.type->has_infinity,
        .turn = source->lead_count > 1 ? 1 + input % 2 : 0,
    };
    for (int64_t done = 0; done < count; done += run.count) {
        run.index = first + done;
        run.position = run.index / step % run.length;
        run.line = run.index / step / run.length * step + run.index % step;
        run.line_key = data_word(source->keys[input] + 1, run.line);
        run.values = values + done;
        run.count = step > 1 ? 1 : run.length - run.position;
        run.count = run.count < count - done ? run.count : count - done;
        if (source->planted.gap > 0) {
            plant(&source->planted, &run);
        } else {
            data_shape(source->kind, &run);
        }
    }
}

/* One in eight is the first index, the last, or one that is to be ignored. The tensor ends with the
 * last, which is what a narrow type cannot hold. */
static double draw_index(const input_source *source, int input, int64_t at) {
    uint64_t word = data_word(source->keys[input], at);
    double most = source->most[input];
    return word % 8 == 0 || at == source->fit->inputs[input].period - 1 ? most
           : word % 8 == 1                                              ? 0
           : word % 8 == 2                                              ? source->ignored[input]
                           : (double)draw_below(word, (uint64_t)most + 1);
}

/* Under `masked`, lines start with ever shorter runs of zeros. */
static double draw_mask(const input_source *source, int input, int64_t at) {
    int64_t length = source->fit->inputs[input].row;
    if (source->planted.gap > 0) {
        return 1;
    }
    return source->kind == DATA_MASKED ? at % length >= (length - 1) >> at / length % 4
                                       : data_word(source->keys[input], at) % 4 != 0;
}

static double draw_between(const input_source *source, int input, int64_t at) {
    uint64_t word = data_word(source->keys[input], at);
    double share = word % 32 < 2 ? (double)(word % 2) : draw_unit(word);
    double value = source->least[input] * (1 - share) + source->most[input] * share;
    return source->kind == DATA_EXACT ? rint(value) : value;
}

static void draw_reals(const input_source *source, int input, int64_t first, int64_t count,
                       double *values) {
    domain_kind domain = source->fit->op->domains[input].kind;
    const dtype *type = source->fit->inputs[input].layout.type;
    bool plants = source->planted.gap > 0;
    double scale = 1;
    if (source->planted.gap > 1 && source->planted.input == input) {
        shape_lines(source, input, first, count, values);
    } else if (plants) {
        /* Whatever these multiply stays whole, and none of it vanishes. */
        for (int64_t i = 0; i < count; i++) {
            values[i] = (double)(1 + data_word(source->keys[input], first + i) % 2);
        }
    } else if (domain == DOMAIN_BETWEEN) {
        for (int64_t i = 0; i < count; i++) {
            values[i] = draw_between(source, input, first + i);
        }
    } else {
        draw_normal(source->keys[input], first, count, values);
        if (source->kind == DATA_EXACT || (source->kind != DATA_NORMAL && source->leads[input])) {
            shape_lines(source, input, first, count, values);
        }
        scale = 8;
    }
    for (int64_t i = 0; domain == DOMAIN_POSITIVE && i < count; i++) {
        values[i] = fabs(values[i]);
    }
    if (!dtype_is_integer(type)) {
        round_into(type, source->least[input], source->most[input], count, values);
        return;
    }
    for (int64_t i = 0; i < count; i++) {
        values[i] = fmin(fmax(rint(scale * values[i]), source->least[input]), source->most[input]);
    }
}

static void draw(const input_source *source, int input, int64_t first, int64_t count,
                 double *values) {
    domain_kind domain = source->fit->op->domains[input].kind;
    const dtype *type = source->fit->inputs[input].layout.type;
    if (source->given[input] != NULL) {
        values_load(type, (const char *)source->given[input] + (size_t)first * type->size, count,
                    values);
    } else if (domain < DOMAIN_INDEX) {
        draw_reals(source, input, first, count, values);
    } else {
        for (int64_t i = 0; i < count; i++) {
            values[i] = (domain == DOMAIN_INDEX ? draw_index : draw_mask)(source, input, first + i);
        }
    }
}

void input_values(void *source, int input, int64_t first, int64_t count, double *values) {
    const input_source *from = source;
    int64_t period = from->fit->inputs[input].period;
    for (int64_t done = 0; done < count;) {
        int64_t start = (first + done) % period;
        int64_t taken = count - done < period - start ? count - done : period - start;
        draw(from, input, start, taken, values + done);
        done += taken;
    }
    if (input == from->lost_input && from->lost_index >= first &&
        from->lost_index < first + count) {
        values[from->lost_index - first] = 0;
    }
}

void values_store(const dtype *type, double *values, int count, void *elements) {
    scalar *wide = (scalar *)values;
    for (int i = 0; dtype_is_integer(type) && i < count; i++) {
        wide[i].bits = (uint64_t)(int64_t)wide[i].real;
    }
    scalars_store(type, elements, 0, wide, count);
}

/* A 16-bit float is an f32 with fewer bits, once its exponent is scaled. */
WIDE_VECTORS static void load_16_bits(const dtype *type, const uint16_t *elements, int64_t count,
                                      double *values) {
    int shift = 24 - type->precision;
    double scale = real_power(127 - type->bias);
    uint32_t largest = (uint32_t)type->largest_bits;
#pragma omp simd
    for (int64_t i = 0; i < count; i++) {
        uint32_t size = elements[i] & 0x7FFFU;
        uint32_t bits = (elements[i] & 0x8000U) << 16 | size << shift;
        bits |= size > largest ? 0x7F800000U : 0;
        float wide = 0;
        memcpy(&wide, &bits, sizeof wide);
        values[i] = wide * scale;
    }
}

void values_load(const dtype *type, const void *elements, int64_t count, double *values) {
    if (type->kind == KIND_FLOAT && type->size == 2) {
        load_16_bits(type, elements, count, values);
    } else if (type->id == DTYPE_F32) {
        for (int64_t i = 0; i < count; i++) {
            values[i] = ((const float *)elements)[i];
        }
    } else {
        for (int64_t i = 0; i < count; i++) {
            values[i] = element_load_real(type, (const char *)elements + (size_t)i * type->size, 0);
        }
    }
}
