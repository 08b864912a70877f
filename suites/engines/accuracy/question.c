#include "suites/engines/accuracy/question.h"

#include "core/fields.h"

#include <stdio.h>
#include <stdlib.h>

/* Hex floats carry every value exactly, with its sign. */
static json_t *point_to_json(const point *at) {
    char spelled[POINT_PARTS_MAX * 32];
    snprintf(spelled, sizeof spelled, "%a %a %a %a", at->part[0], at->part[1], at->part[2],
             at->part[3]);
    return json_string(spelled);
}

point points_item(const json_t *points, size_t index) {
    point at = {0};
    const char *rest = json_string_value(json_array_get(points, index));
    for (int part = 0; rest != NULL && part < POINT_PARTS_MAX; part++) {
        char *end = NULL;
        at.part[part] = strtod(rest, &end);
        rest = end;
    }
    return at;
}

json_t *points_list(const point *points, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(list, point_to_json(&points[i]));
    }
    return list;
}

json_t *points_question(const math_function *function, const dtype *type, const point *points,
                        size_t count) {
    return json_pack("{s:s, s:s, s:o}", "op", function->name, "dtype", type->name, "points",
                     points_list(points, count));
}

json_t *points_answer(point_call *call, const json_t *list) {
    trial *run = call->run;
    point *points = run->scratch(run, call->size, sizeof *points);
    for (int64_t i = 0; points != NULL && i < call->size; i++) {
        points[i] = points_item(list, (size_t)i);
    }
    result_block results;
    if (points == NULL || !point_call_evaluate(call, points, call->size, &results)) {
        return NULL;
    }
    json_t *answer = json_array();
    for (int64_t i = 0; i < call->size; i++) {
        point got = result_block_point(&results, i);
        json_array_append_new(answer, point_to_json(&got));
    }
    return answer;
}

bool points_question_read(const json_t *question, trial *run, const point_family *kin,
                          point_call *call) {
    problem why;
    *call = (point_call){.run = run,
                         .family = kin->name,
                         .function = kin->find(field_text_or(question, "op", ""), &why),
                         .type = dtype_find(field_text_or(question, "dtype", ""), &why),
                         .size = (int64_t)json_array_size(json_object_get(question, "points"))};
    return (call->function != NULL && call->type != NULL) ||
           verdict_error(run->verdict, "%s", why.text);
}
