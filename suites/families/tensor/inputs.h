/* The values of a case's inputs. Each is a function of the seed and of its index, so that any range
 * can be made again, on any thread, and none is ever stored.
 *
 * Hostile data goes into the leading inputs, line by line. A line runs along the axis of the
 * formula's longest sum, and successive lines get different variants of the kind of data. */
#ifndef SUITES_FAMILIES_TENSOR_INPUTS_H
#define SUITES_FAMILIES_TENSOR_INPUTS_H

#include "suites/families/tensor/fitting.h"

/* Lines of zeros with tall elements at both ends, and one in every `gap` between them. The other
 * inputs hold ones and twos; with a gap of 1, they all do. */
typedef struct line_planting {
    int input;
    int64_t gap; /* 0 if nothing is planted */
    double height;
} line_planting;

typedef struct input_source {
    const fitted_case *fit;
    int kind; /* its place in TENSOR_DATA_KINDS */
    uint64_t keys[TENSOR_INPUTS_MAX];
    double least[TENSOR_INPUTS_MAX], most[TENSOR_INPUTS_MAX];
    double ignored[TENSOR_INPUTS_MAX]; /* the one index that may lie outside that range */
    bool leads[TENSOR_INPUTS_MAX];
    int lead_count;
    void *given[TENSOR_INPUTS_MAX]; /* the elements of each input that the row gives */
    bool any_given;
    line_planting planted;
    /* In a call, each f64 is moved by up to this share of itself. So is a zero, as if it were a
     * one, since a transform such as an FFT does not keep zeros exact. */
    double jitter;
    uint64_t jitter_key;
    /* An element that is read as zero, as if a kernel had left it out. */
    int lost_input;
    int64_t lost_index; /* -1 for none */
} input_source;

/* Copies of a source borrow from it, and are not freed. */
input_source input_source_for(const fitted_case *fit, uint64_t seed);
void input_source_free(input_source *source);

/* A formula_reader whose context is an input_source. */
void input_values(void *source, int input, int64_t first, int64_t count, double *values);

/* Stores values of a real dtype, packed. Overwrites `values`. */
void values_store(const dtype *type, double *values, int count, void *elements);
void values_load(const dtype *type, const void *elements, int64_t count, double *values);

#endif
