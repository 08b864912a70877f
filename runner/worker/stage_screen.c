/* Hands a call's tensors to the device's screen. */
#include "runner/worker/stage.h"

static screen_tensors tensors_of(stage *staged) {
    screen_tensors tensors = {0};
    screen_part *next[] = {[TENSOR_INPUT] = tensors.inputs, [TENSOR_OUTPUT] = tensors.results};
    for (int i = 0; i < staged->tensor_count; i++) {
        const staged_tensor *tensor = &staged->tensors[i];
        const view *layout = &tensor->result_layout;
        int parts = dtype_parts(layout->type);
        float *first = (float *)tensor->result_storage + view_position(layout, 0) * parts;
        for (int part = 0; part < parts; part++) {
            *next[tensor->role]++ = (screen_part){first + part, layout->strides[0] * parts};
        }
    }
    return tensors;
}

bool stage_screen_fill(trial *run, const screen_job *job, const screen_box *boxes) {
    stage *staged = stage_of(run);
    screen_tensors tensors = tensors_of(staged);
    for (int i = 0; i < staged->tensor_count; i++) {
        staged->tensors[i].checksum_known = false;
    }
    return stage_accept_device(staged, staged->place->scatter(staged->place, job, boxes, &tensors));
}

bool stage_screen_measure(trial *run, const screen_job *job, screen_report *reports) {
    stage *staged = stage_of(run);
    screen_tensors tensors = tensors_of(staged);
    return stage_accept_device(staged, staged->place->sift(staged->place, job, &tensors, reports));
}
