/* Hands a call's tensors to the device's screen. */
#include "runner/worker/trial.h"

static screen_tensors tensors_of(worker_trial *live) {
    screen_tensors tensors = {0};
    screen_part *next[] = {[TENSOR_INPUT] = tensors.inputs, [TENSOR_OUTPUT] = tensors.results};
    for (int i = 0; i < live->tensor_count; i++) {
        const trial_tensor *tensor = &live->tensors[i];
        const view *layout = &tensor->result_layout;
        int parts = dtype_parts(layout->type);
        float *first = (float *)tensor->result_storage + view_position(layout, 0) * parts;
        for (int part = 0; part < parts; part++) {
            *next[tensor->role]++ = (screen_part){first + part, layout->strides[0] * parts};
        }
    }
    return tensors;
}

bool trial_screen_fill(trial *run, const screen_job *job, const screen_box *boxes) {
    worker_trial *live = worker_trial_of(run);
    screen_tensors tensors = tensors_of(live);
    for (int i = 0; i < live->tensor_count; i++) {
        live->tensors[i].checksum_known = false;
    }
    return trial_accept_device(live, live->place->scatter(live->place, job, boxes, &tensors));
}

bool trial_screen_measure(trial *run, const screen_job *job, screen_report *reports) {
    worker_trial *live = worker_trial_of(run);
    screen_tensors tensors = tensors_of(live);
    return trial_accept_device(live, live->place->sift(live->place, job, &tensors, reports));
}
