/* A formula as a graph of primitive steps, each with its shape.
 *
 * The graph is built twice by the same code. When a formula is read it is symbolic: extents have
 * names and no values, and only what is wrong at all extents is refused. A plan's graph has values.
 *
 * After a refusal every builder returns a harmless scalar, so callers need not check each one. */
#ifndef REFERENCE_FORMULA_GRAPH_H
#define REFERENCE_FORMULA_GRAPH_H

#include "reference/formula/formula.h"
#include "reference/formula/syntax.h"

enum { GRAPH_STEPS_MAX = 2000, EXTENT_UNKNOWN = -1 };

/* What a number was made from: a bit for each named extent, and these. */
#define FROM_BATCH (UINT64_C(1) << FORMULA_NAMES_MAX)
#define FROM_ARITHMETIC (FROM_BATCH << 1) /* it is not simply one extent */

typedef struct axis_size {
    int64_t extent;
    uint64_t origin;
} axis_size;

#define AXIS_OF_ONE ((axis_size){1, 0})

typedef struct step_shape {
    int rank;
    axis_size axes[FORMULA_RANK_MAX];
} step_shape;

typedef enum step_kind {
    STEP_INPUT,
    STEP_CONSTANT,
    STEP_ARANGE,

    STEP_VIEW,
    STEP_RESHAPE,
    STEP_CONCAT,
    STEP_GATHER, /* of a tensor and indices, whose other axes are the result's or have extent 1 */

    STEP_SUM,
    STEP_CUMSUM,
    STEP_MAX,
    STEP_SCATTER, /* of a base, indices as for STEP_GATHER, and the terms */
    STEP_MATMUL,  /* whose operands have the result's leading axes */

    /* From here on steps are elementwise, and their operands have the result's shape. */
    STEP_NEGATIVE,
    STEP_ABS,
    STEP_ADD,
    STEP_MULTIPLY,
    STEP_DIVIDE,
    STEP_FLOOR_DIVIDE, /* of integers */
    STEP_MAXIMUM,
    STEP_LESS,
    STEP_LESS_EQUAL,
    STEP_EQUAL,
    STEP_WHERE,
    STEP_ROUND,
    STEP_FUNCTION,
    STEP_POW,
    STEP_ATAN2,
    STEP_HYPOT
} step_kind;

/* A slice, a transpose, a broadcast or all of them. */
typedef struct view_map {
    int from[FORMULA_RANK_MAX];       /* the operand's axis behind each of the result's */
    int64_t stride[FORMULA_RANK_MAX]; /* along that axis; 0 for a new or a broadcast one */
    int64_t start[FORMULA_RANK_MAX];  /* on each of the operand's axes */
} view_map;

typedef struct graph_step {
    /* What it computes. Steps that agree in all of this are one step. */
    step_kind kind;
    struct graph_step *operands[3]; /* NULL after the last */
    step_shape shape;
    int axis; /* along which it runs; of an input, its number */
    view_map view;
    const dtype *type; /* of an input, or to round to */
    const struct function_rule *function;
    /* How many additions lead up to this one with no brackets between them. If there are any, the
     * third operand is the sum of their terms' magnitudes. */
    int chained;

    /* A constant depends on no input. Its number is NaN where a symbolic graph cannot tell. */
    bool is_constant;
    double number;
    uint64_t origin;

    int index; /* operands come before their users */
    excerpt source;
    bool is_integer;

    /* What its surroundings say, from graph_annotate. */
    int users;         /* 0 if no output depends on it */
    bool is_broadcast; /* by one of them */
    bool in_integers;  /* a kernel computes it in integers, whatever its working precision */
    bool is_scaled;    /* a sum whose terms a kernel may scale, where the formula scales the sum */
    bool is_mean_square;  /* so that it may be Welford's variance plus the mean's square */
    bool is_running_mean; /* a mean that another sum follows, so that it may be Welford's */
    bool follows_max;
    bool is_rescaled;        /* it holds or sums exp(x - max(x)), as an online softmax does */
    int64_t joined_products; /* of an addition: the terms of the matrix products that it adds */
    double outer_terms;      /* of a sum that is summed again: how many of it go into one; else 0 */
    double least;            /* no result is below this */
} graph_step;

static inline int step_arity(const graph_step *at) {
    static const int arities[] = {
        [STEP_VIEW] = 1,     [STEP_RESHAPE] = 1,    [STEP_CONCAT] = 2,       [STEP_GATHER] = 2,
        [STEP_SUM] = 1,      [STEP_CUMSUM] = 1,     [STEP_MAX] = 1,          [STEP_SCATTER] = 3,
        [STEP_MATMUL] = 2,   [STEP_NEGATIVE] = 1,   [STEP_ABS] = 1,          [STEP_ADD] = 2,
        [STEP_MULTIPLY] = 2, [STEP_DIVIDE] = 2,     [STEP_FLOOR_DIVIDE] = 2, [STEP_MAXIMUM] = 2,
        [STEP_LESS] = 2,     [STEP_LESS_EQUAL] = 2, [STEP_EQUAL] = 2,        [STEP_WHERE] = 3,
        [STEP_ROUND] = 1,    [STEP_FUNCTION] = 1,   [STEP_POW] = 2,          [STEP_ATAN2] = 2,
        [STEP_HYPOT] = 2};
    return at->chained > 0 ? 3 : arities[at->kind];
}

typedef struct formula_graph {
    graph_step **steps;
    int count;
    bool is_symbolic;
    const char *const *extent_names;

    excerpt source; /* of the steps being added */
    int at;         /* where a refusal points; it stays put after one */
    bool failed;
    problem *why;

    uint64_t reduced; /* the origins of all axes that a reduction, scan or product runs along */
    bool mixes_batch;
} formula_graph;

void graph_start(formula_graph *graph, problem *why);
void graph_free(formula_graph *graph);

/* Keeps the first refusal only. */
PRINTF_LIKE(2) graph_step *graph_refuse(formula_graph *graph, const char *format, ...);

graph_step *graph_add(formula_graph *graph, const graph_step *wanted);

/* Works out what the evaluator must know of each step's surroundings. */
void graph_annotate(formula_graph *graph, graph_step *const *outputs, int output_count);

static inline bool axis_is_one(axis_size size) {
    return size.extent == 1 && size.origin == 0;
}

/* Whether two axes can have the same extent. */
bool axes_agree(axis_size left, axis_size right);

/* Such as `(..., n)`, or `(...=4, n=33)` once the extents are known. */
typedef struct shape_words {
    char text[FORMULA_RANK_MAX * (SYNTAX_NAME_MAX + 24)];
} shape_words;
shape_words shape_describe(const formula_graph *graph, const step_shape *shape);

/* What both shapes broadcast to, aligned at their last axes. False if there is no such shape. */
bool shapes_broadcast(const step_shape *left, const step_shape *right, step_shape *both);

graph_step *step_constant(formula_graph *graph, double number, uint64_t origin);
graph_step *step_of_size(formula_graph *graph, axis_size size);

static inline bool step_is_known(const formula_graph *graph, const graph_step *number) {
    return number->is_constant && !(graph->is_symbolic && number->origin != 0);
}

/* A constant as a whole number; 1 if it is not known. `what` names it in a refusal. */
int64_t step_as_whole(formula_graph *graph, const graph_step *number, const char *what);
axis_size step_as_size(formula_graph *graph, const graph_step *number, const char *what);

graph_step *step_view(formula_graph *graph, graph_step *operand, const step_shape *shape,
                      const view_map *view);
graph_step *step_broadcast(formula_graph *graph, graph_step *operand, const step_shape *shape);

/* Of an elementwise step, in doubles. */
double step_value(const graph_step *at, const double operands[3]);

/* Broadcasts the operands of `wanted` against each other, and folds whole constants. */
graph_step *step_elementwise(formula_graph *graph, graph_step wanted);

#endif
