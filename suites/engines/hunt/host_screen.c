#include "suites/engines/hunt/host_screen.h"

#include "suites/engines/hunt/screen_error.h"
#include "suites/engines/hunt/wider.h"

typedef struct filling {
    const screen_job *job;
    const screen_box *boxes;
    const dtype *type;
    int operand;
} filling;

point screen_point(const screen_job *job, const dtype *type, const screen_box *boxes, int number,
                   uint32_t index) {
    point at = {0};
    for (int part = 0; part < job->input_parts; part++) {
        uint64_t bits = screen_input_bits(job, &boxes[number], number, index, part);
        at.part[part] = element_load_real(type->component, &bits, 0);
    }
    return at;
}

static void fill_chunk(void *context, int64_t first, int64_t count, void *chunk) {
    const filling *work = context;
    const screen_job *job = work->job;
    const dtype *real = work->type->component;
    int parts = dtype_parts(work->type);
#pragma omp parallel for
    for (int64_t i = 0; i < count; i++) {
        int number = (int)((uint32_t)(first + i) / (uint32_t)job->box_points);
        uint32_t index = (uint32_t)(first + i) % (uint32_t)job->box_points;
        for (int part = 0; part < parts; part++) {
            element_store_bits(real, (char *)chunk + (size_t)(i * parts + part) * real->size,
                               screen_input_bits(job, &work->boxes[number], number, index,
                                                 work->operand * parts + part));
        }
    }
}

bool host_screen_fill(const point_call *call, const screen_job *job, const screen_box *boxes) {
    filling work = {job, boxes, operand_dtype(call->function->inputs, call->type), 0};
    for (; work.operand < call->function->inputs.count; work.operand++) {
        if (!call->run->fill(call->run, call->inputs[work.operand], fill_chunk, &work)) {
            return false;
        }
    }
    return true;
}

bool host_screen_measure(const point_call *call, const screen_job *job, const screen_box *boxes,
                         const result_block *results, screen_report *reports) {
    if (!point_call_read(call, 0, call->size, results)) {
        return false;
    }
    const wider_function *function = wider_find(job->function, job->is_complex);
#pragma omp parallel for schedule(dynamic, 4)
    for (int number = 0; number < job->boxes; number++) {
        screen_report report = screen_report_empty();
        uint32_t probe = screen_probe_index(job, number);
        for (uint32_t index = 0; index < (uint32_t)job->box_points; index++) {
            point at = screen_point(job, call->type, boxes, number, index);
            point got = result_block_point(results, (int64_t)number * job->box_points + index);
            screen_value want = wider_value(function, job->bits, at.part);
            screen_report one = screen_judge(job, index, index == probe, at.part, got.part, &want);
            screen_report_merge(&report, &one);
        }
        reports[number] = report;
    }
    return true;
}
