/* A settled case of the atomics family, and the host's copy of its tensors. */
#ifndef SUITES_FAMILIES_ATOMICS_PLAN_H
#define SUITES_FAMILIES_ATOMICS_PLAN_H

#include "reference/atomic_update.h"
#include "suites/case.h"

/* These are in the order of the enumerations. */
#define ATOMICS_OPERATIONS "add sub exchange cas min max"
#define ATOMICS_DATA "exact random special nan subnormal"

typedef enum atomics_data {
    ATOMICS_EXACT,
    ATOMICS_RANDOM,
    ATOMICS_SPECIAL,
    ATOMICS_NAN,
    ATOMICS_SUBNORMAL
} atomics_data;

/* With more updates of one cell, exact data would not fit f32. */
enum { ATOMICS_CELL_UPDATES_MAX = 1 << 23 };

typedef struct atomics_plan {
    const test_case *subject;
    const dtype *type;
    atomic_operation operation;
    atomics_data data;
    int first_part; /* the parts that are updated: 0 is the real one, 1 the imaginary */
    int last_part;
    bool whole;
    bool pinned; /* the table gives cells or operands, so nothing is known about their sums */
    int64_t cells;
    int64_t threads; /* for each cell */
    int64_t steps;   /* updates that each thread makes */
    view cell_view;
} atomics_plan;

typedef struct atomics_tensors {
    void *start; /* the cells' storage, gaps included, before the call */
    void *end;   /* and after it */
    /* These are threads x steps x cells. Outside compare-and-swap, `expected` is `operands`. */
    void *operands;
    void *expected;
    void *old;
} atomics_tensors;

/* The plan refers to the case, which must outlive it. */
atomics_plan atomics_plan_of(const test_case *subject);

static inline int64_t atomics_cell_updates(const atomics_plan *plan) {
    return plan->threads * plan->steps;
}

static inline int64_t atomics_updates(const atomics_plan *plan) {
    return atomics_cell_updates(plan) * plan->cells;
}

/* The bits of one part of an element in an array of the plan's dtype. */
static inline uint64_t atomics_load(const atomics_plan *plan, const void *array, int64_t index,
                                    int part) {
    return plan->type->id == DTYPE_C64 ? ((const uint32_t *)array)[2 * index + part]
                                       : ((const uint64_t *)array)[2 * index + part];
}

static inline void atomics_store(const atomics_plan *plan, void *array, int64_t index, int part,
                                 uint64_t bits) {
    if (plan->type->id == DTYPE_C64) {
        ((uint32_t *)array)[2 * index + part] = (uint32_t)bits;
    } else {
        ((uint64_t *)array)[2 * index + part] = bits;
    }
}

/* One part as text, with the bits of a NaN. Returns `buffer`. */
const char *atomics_format(const atomics_plan *plan, uint64_t bits, char buffer[ELEMENT_TEXT_SIZE]);

static inline const char *atomics_part_name(int part) {
    return part == 0 ? "real part" : "imaginary part";
}

#endif
