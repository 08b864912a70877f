#include "reference/formula/builtins.h"

#include "core/memory.h"
#include "core/text.h"
#include "reference/formula/functions.h"

#include <stdlib.h>
#include <string.h>

#define ELEMENTWISE(step_kind) .build = primitive_elementwise, .kind = (step_kind)
#define REDUCING "x, axis=-1, keepdims=True"

static const builtin builtins[] = {
    {"negative", "x", ELEMENTWISE(STEP_NEGATIVE)},
    {"abs absolute fabs", "x", ELEMENTWISE(STEP_ABS)},
    {"multiply", "x, y", ELEMENTWISE(STEP_MULTIPLY)},
    {"divide", "x, y", ELEMENTWISE(STEP_DIVIDE)},
    {"maximum fmax", "x, y", ELEMENTWISE(STEP_MAXIMUM)},
    {"less", "x, y", ELEMENTWISE(STEP_LESS)},
    {"less_equal", "x, y", ELEMENTWISE(STEP_LESS_EQUAL)},
    {"equal", "x, y", ELEMENTWISE(STEP_EQUAL)},
    {"where", "condition, x, y", ELEMENTWISE(STEP_WHERE)},
    {"atan2 arctan2", "y, x", ELEMENTWISE(STEP_ATAN2)},
    {"hypot", "x, y", ELEMENTWISE(STEP_HYPOT)},
    {"floor_divide", "x, y", .build = primitive_floor_divide},
    {"pow power", "x, y", .build = primitive_pow},
    {"round astype", "x, dtype=None", .build = primitive_round},
    {"sum", REDUCING, .build = primitive_reduce, .kind = STEP_SUM},
    {"max amax", REDUCING, .build = primitive_reduce, .kind = STEP_MAX},
    {"cumsum", "x, axis=-1", .build = primitive_reduce, .kind = STEP_CUMSUM},
    {"matmul dot", "x, y", .build = primitive_matmul},
    {"size", "x, axis=None", .build = primitive_size},
    {"arange", "start, stop=None, step=1", .build = primitive_arange},
    {"positions", "x, axis=-1", .build = primitive_positions},
    {"broadcast_to", "x, shape", .build = primitive_broadcast, .listed = "shape"},
    {"reshape", "x, shape", .build = primitive_reshape, .listed = "shape"},
    {"transpose swapaxes", "x, axes=None", .build = primitive_transpose, .listed = "axes"},
    {"expand_dims unsqueeze", "x, axis", .build = primitive_expand_dims},
    {"squeeze", "x, axis=-1", .build = primitive_squeeze},
    {"concat concatenate cat", "parts, axis=-1", .build = primitive_concat, .listed = "parts"},
    {"stack", "parts, axis=-1", .build = primitive_stack, .listed = "parts"},
    {"split", "x, parts, axis=-1", .build = primitive_split},
    {"flip", "x, axis=-1", .build = primitive_flip},
    {"take", "x, indices, axis=-1", .build = primitive_take},
    {"take_along_axis", "x, indices, axis=-1", .build = primitive_take_along},
    {"scatter_add", "x, indices, terms, axis=None", .build = primitive_scatter_add},

    {"positive", "x", .definition = "r = x"},
    {"add", "x, y", .definition = "r = x + y"},
    {"subtract", "x, y", .definition = "r = x - y"},
    {"mod remainder", "x, y", .definition = "r = x - x // y * y"},
    {"square", "x", .definition = "r = x * x"},
    {"reciprocal", "x", .definition = "r = 1 / x"},
    {"minimum fmin", "x, y", .definition = "r = -maximum(-x, -y)"},
    {"clip clamp", "x, min=-inf, max=inf", .definition = "r = minimum(maximum(x, min), max)"},
    {"greater", "x, y", .definition = "r = y < x"},
    {"greater_equal", "x, y", .definition = "r = y <= x"},
    {"not_equal", "x, y", .definition = "r = where(x == y, 0, 1)"},
    {"logical_not", "x", .definition = "r = x == 0"},
    {"logical_and", "x, y", .definition = "r = where(x, y != 0, 0)"},
    {"logical_or", "x, y", .definition = "r = where(x, 1, y != 0)"},
    {"isnan", "x", .definition = "r = x != x"},
    {"isinf", "x", .definition = "r = abs(x) == inf"},
    {"isfinite", "x", .definition = "r = abs(x) < inf"},
    {"relu", "x", .definition = "r = maximum(x, 0)"},
    {"sigmoid", "x", .definition = "r = 1 / (1 + exp(-x))"},
    {"silu", "x", .definition = "r = x / (1 + exp(-x))"},
    {"min amin", REDUCING, .definition = "r = -max(-x, axis, keepdims)"},
    {"any", REDUCING, .definition = "r = max(x != 0, axis, keepdims) > 0"},
    {"all", REDUCING, .definition = "r = ~any(x == 0, axis, keepdims)"},
    {"mean", REDUCING, .definition = "r = sum(x, axis, keepdims) / size(x, axis)"},
    {"var", "x, axis=-1, ddof=0, keepdims=True",
     .definition =
         "d = x - mean(x, axis); r = sum(d * d, axis, keepdims) / (size(x, axis) - ddof)"},
    {"std", "x, axis=-1, ddof=0, keepdims=True",
     .definition = "r = sqrt(var(x, axis, ddof, keepdims))"},
    {"softmax", "x, axis=-1", .definition = "e = exp(x - max(x, axis)); r = e / sum(e, axis)"},
    {"log_softmax", "x, axis=-1",
     .definition = "d = x - max(x, axis); r = d - log(sum(exp(d), axis))"},
    {"logsumexp", "x, axis=-1",
     .definition = "m = max(x, axis); r = m + log(sum(exp(x - m), axis))"},
    {"argmax", REDUCING,
     .definition =
         "n = size(x, axis)\n"
         "i = positions(x, axis)\n"
         "r = where(isnan(max(x, axis, keepdims)), min(where(isnan(x), i, n), axis, keepdims),\n"
         "          min(where(x == max(x, axis), i, n), axis, keepdims))"},
    {"argmin", REDUCING, .definition = "r = argmax(-x, axis, keepdims)"},
    {"zeros", "shape", .definition = "r = broadcast_to(0, shape)", .listed = "shape"},
    {"ones", "shape", .definition = "r = broadcast_to(1, shape)", .listed = "shape"},
    {"zeros_like", "x", .definition = "r = zeros(x.shape)"},
    {"ones_like", "x", .definition = "r = ones(x.shape)"},
    {"tril", "x, k=0", .definition = "r = where(positions(x) <= positions(x, -2) + k, x, 0)"},
    {"triu", "x, k=0", .definition = "r = where(positions(x) >= positions(x, -2) + k, x, 0)"},
    {"outer", "x, y", .definition = "r = x[..., None] * y[..., None, :]"},
    {"roll", "x, shift, axis=-1",
     .definition = "n = size(x, axis); r = take(x, (arange(n) - shift) % n, axis)"},
    {"repeat repeat_interleave", "x, repeats, axis=-1",
     .definition = "r = take(x, arange(size(x, axis) * repeats) // repeats, axis)"},
};

static const builtin of_one_number = {"", "x", ELEMENTWISE(STEP_FUNCTION)};

const builtin *builtin_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        if (text_has_word(builtins[i].names, name)) {
            return &builtins[i];
        }
    }
    return function_rule_find(name) != NULL ? &of_one_number : NULL;
}

graph_step *builtin_refuse(formula_graph *graph, const char *name) {
    text known = {0};
    for (const function_rule *rule = function_rules; rule->names != NULL; rule++) {
        text_add(&known, "%s ", rule->names);
    }
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        text_add(&known, i > 0 ? " %s" : "%s", builtins[i].names);
    }
    problem why = {0};
    text_unknown_operation(&why, "function", name, known.data);
    free(known.data);
    return graph_refuse(graph, "%s", why.text);
}
