#include "runner/cli/points.h"

#include "core/element.h"
#include "suites/engines/accuracy/judge.h"
#include "suites/engines/accuracy/points.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_complex_word(const char *word) {
    return word[0] != '\0' && strchr("ijIJ)", word[strlen(word) - 1]) != NULL;
}

static bool refuse_count(const math_function *function, const dtype *type, size_t given,
                         problem *why) {
    const char *form = function->inputs.count == 1 ? "X" : "X Y";
    if (operand_dtype(function->inputs, type)->kind == KIND_COMPLEX) {
        form = function->inputs.count == 1 ? "RE IM" : "RE IM RE IM";
    }
    return problem_set(why, "a point of %s has %d numbers, not %zu; write %s", function->name,
                       operand_parts(function->inputs, type), given, form);
}

bool point_parse_words(const math_function *function, const dtype *type, word_list numbers,
                       point *at, problem *why) {
    bool whole = numbers.count == (size_t)function->inputs.count;
    for (size_t i = 0; whole && i < numbers.count; i++) {
        whole = is_complex_word(numbers.words[i]);
    }
    if (!whole && numbers.count != (size_t)operand_parts(function->inputs, type)) {
        return refuse_count(function, type, numbers.count, why);
    }
    const dtype *each = whole ? operand_dtype(function->inputs, type) : type->component;
    *at = (point){0};
    for (size_t i = 0; i < numbers.count; i++) {
        element value;
        if (!element_parse(each, numbers.words[i], &value, why)) {
            return false;
        }
        operand_load(each, &value, (int)i, at);
    }
    return true;
}

bool point_parse(const math_function *function, const dtype *type, char *line, point *at,
                 problem *why) {
    const char *words[POINT_PARTS_MAX];
    size_t count = 0;
    char *rest = NULL;
    for (char *word = strtok_r(line, POINT_SEPARATORS, &rest); word != NULL;
         word = strtok_r(NULL, POINT_SEPARATORS, &rest), count++) {
        if (count < POINT_PARTS_MAX) {
            words[count] = word;
        }
    }
    return count <= POINT_PARTS_MAX
               ? point_parse_words(function, type, (word_list){words, count}, at, why)
               : refuse_count(function, type, count, why);
}

static void print_parts(FILE *file, const math_function *function, const dtype *type,
                        const point *result) {
    for (int part = 0; part < operand_parts(function->results, type); part++) {
        double value = result->part[part];
        fprintf(file, function->results.kind == OPERAND_FLAG ? "%s%g" : "%s%a", part > 0 ? " " : "",
                value);
    }
}

/* Always in each part's own ULPs, whatever measure the function's cases use. */
static void print_errors(FILE *file, const math_function *function, const dtype *type,
                         const point *at, truth want, const point *got) {
    point_rule rule = point_rule_default(function, type);
    rule.normwise = false;
    want.condition = 1;
    judgement judged = judge_point(&rule, at, &want, got);
    for (int part = 0; part < operand_parts(function->results, type); part++) {
        fprintf(file, " %.6g", judged.error[part]);
    }
}

void point_print_plain(FILE *file, const math_function *function, const dtype *type,
                       const point *at, const point *got) {
    truth want = function_truth(function, type, at);
    point rounded = truth_rounded(&want);
    print_parts(file, function, type, &rounded);
    if (got != NULL) {
        fputc(' ', file);
        print_parts(file, function, type, got);
        print_errors(file, function, type, at, want, got);
    }
    fputc('\n', file);
}

static void print_result(FILE *file, const char *label, const math_function *function,
                         const dtype *type, const point *result) {
    char *decimal = operands_format(function->results, type, result);
    fprintf(file, "  %-7s %s  (", label, decimal);
    print_parts(file, function, type, result);
    fputs(")\n", file);
    free(decimal);
}

static void print_failures(FILE *file, const judgement *judged) {
    for (int part = 0; part < RESULT_PARTS_MAX; part++) {
        bool repeated = part > 0 && judged->failure[part] == judged->failure[0];
        if (judged->counts && judged->failure[part] != POINT_HELD && !repeated) {
            fprintf(file, ", %s", point_failure_name(judged->failure[part]));
        }
    }
    fputs(judged->counts ? "\n" : ", at a point that no standard covers\n", file);
}

void point_print_pretty(FILE *file, const math_function *function, const dtype *type,
                        const point *at, const point *got) {
    truth want = function_truth(function, type, at);
    point rounded = truth_rounded(&want);
    char *input = operands_format(function->inputs, type, at);
    fprintf(file, "%s(%s) in %s\n", function->name, input, type->name);
    free(input);
    print_result(file, "rounded", function, type, &rounded);
    if (got != NULL) {
        point_rule rule = point_rule_default(function, type);
        judgement judged = judge_point(&rule, at, &want, got);
        print_result(file, "target", function, type, got);
        fputs("  error  ", file);
        print_errors(file, function, type, at, want, got);
        fputs(" ULP", file);
        print_failures(file, &judged);
    }
}
