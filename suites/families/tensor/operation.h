/* An operation as a table defines it. docs/tensor.md describes the definition. */
#ifndef SUITES_FAMILIES_TENSOR_OPERATION_H
#define SUITES_FAMILIES_TENSOR_OPERATION_H

#include "reference/formula/formula.h"
#include "suites/case.h"
#include "suites/families/tensor/phrases.h"

enum { TENSOR_INPUTS_MAX = 24, TENSOR_OUTPUTS_MAX = 12, EXTENTS_MAX = 12, ATTRIBUTES_MAX = 12 };

#define TENSOR_LAYOUTS "row pitched transposed permuted stepped broadcast reversed"

typedef struct operation_attribute {
    const table_key *key;
    bool counts;    /* its default is written as a whole number, so whole values are sent as such */
    json_t *others; /* values off the default for the default sweep, in their settled spelling */
} operation_attribute;

typedef struct tensor_operation {
    family face; /* first, so that a case's family is its operation */
    json_t *written;
    formula *read;
    formula_tensor inputs[TENSOR_INPUTS_MAX];
    formula_tensor outputs[TENSOR_OUTPUTS_MAX];
    input_domain domains[TENSOR_INPUTS_MAX];
    extent_rule extents[EXTENTS_MAX]; /* in the formula's order */
    operation_attribute attributes[ATTRIBUTES_MAX];
    int input_count, output_count, extent_count, attribute_count;
    bool batched;
    bool by_reference;  /* it has no formula, and the target brings a reference function */
    bool has_tolerance; /* of such an operation: these were given */
    double rtol, atol;
    bool has_dtype[DTYPE_COUNT]; /* in the default sweep */
    /* "offset", unless the operation has taken that name for a key of its own. */
    const char *offset_key;
    table_key keys[CASE_KEYS_MAX + 1];
    json_t *strings; /* holds those that the members above point to */
} tensor_operation;

static inline const tensor_operation *operation_of(const test_case *subject) {
    return (const tensor_operation *)subject->family;
}

/* See `define` in suites/family.h. The result has the functions of `base`. */
family *operation_define(const family *base, const char *name, const json_t *definition,
                         definition_fault *fault, problem *why);

#endif
