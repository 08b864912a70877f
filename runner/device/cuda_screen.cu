/* The routines that make a hunt's f32 or c64 inputs and screen its results. One block
 * takes one box. Boxes and reports are small, so the kernels reach them in the staging memory. */
#include "runner/device/cuda_device.cuh"
#include "runner/device/screen_formulas.cuh"
#include "suites/engines/hunt/screen_error.h"

namespace {

constexpr unsigned block_threads = 256;

/* One real part of every element of a vector. */
struct screen_part {
    float *first;
    int64_t stride;
};

struct screen_tensors {
    screen_part inputs[4];
    screen_part results[2];
};

screen_tensors parts_of(const device_tensor *tensor) {
    screen_tensors all{};
    screen_part *next[] = {all.results, all.inputs};
    for (; tensor->origin != nullptr; tensor++) {
        const auto parts = static_cast<int>(tensor->element_size / sizeof(float));
        for (int part = 0; part < parts; part++) {
            *next[tensor->is_input]++ = {static_cast<float *>(tensor->origin) + part,
                                         tensor->strides[0] * parts};
        }
    }
    return all;
}

__global__ void __launch_bounds__(block_threads)
    fill_kernel(screen_job job, const screen_box *boxes, screen_tensors tensors) {
    __shared__ screen_box box;
    if (threadIdx.x == 0) {
        box = boxes[blockIdx.x];
    }
    __syncthreads();
    const int number = static_cast<int>(blockIdx.x);
    for (unsigned index = threadIdx.x; index < job.box_points; index += block_threads) {
        const int64_t element = int64_t{number} * job.box_points + index;
#pragma unroll
        for (int part = 0; part < 4; part++) {
            if (part < job.input_parts) {
                const auto bits =
                    static_cast<unsigned>(screen_input_bits(&job, &box, number, index, part));
                tensors.inputs[part].first[element * tensors.inputs[part].stride] =
                    __uint_as_float(bits);
            }
        }
    }
}

template <int count>
__device__ void load(const screen_part (&parts)[count], int used, int64_t element,
                     double (&values)[count]) {
#pragma unroll
    for (int part = 0; part < count; part++) {
        values[part] = part < used ? parts[part].first[element * parts[part].stride] : 0;
    }
}

template <bool is_complex>
__device__ screen_report judge(const screen_job &job, int chosen, const screen_tensors &tensors,
                               unsigned index, bool is_probe) {
    const int64_t element = int64_t{blockIdx.x} * job.box_points + index;
    double at[4];
    double got[2];
    load(tensors.inputs, job.input_parts, element, at);
    load(tensors.results, job.result_parts, element, got);
    const screen_value want = screen_formulas::value<is_complex>(chosen, at);
    return screen_judge(&job, index, is_probe, at, got, &want);
}

/* Leaves the block's total in reports[0]. */
__device__ void merge(screen_report *reports) {
    for (unsigned distance = block_threads / 2; distance > 0; distance /= 2) {
        __syncthreads();
        if (threadIdx.x < distance) {
            screen_report_merge(&reports[threadIdx.x], &reports[threadIdx.x + distance]);
        }
    }
}

template <bool is_complex>
__global__ void __launch_bounds__(block_threads)
    measure_kernel(screen_job job, int chosen, screen_tensors tensors, screen_report *reports) {
    __shared__ screen_report of_thread[block_threads];
    const unsigned probe = screen_probe_index(&job, static_cast<int>(blockIdx.x));
    screen_report own = screen_report_empty();
    for (unsigned index = threadIdx.x; index < job.box_points; index += block_threads) {
        const screen_report one = judge<is_complex>(job, chosen, tensors, index, index == probe);
        screen_report_merge(&own, &one);
    }
    of_thread[threadIdx.x] = own;
    merge(of_thread);
    if (threadIdx.x == 0) {
        reports[blockIdx.x] = of_thread[0];
    }
}

bool finished(device *self) {
    return launched(self) && succeeded(self->error, cudaStreamSynchronize(stream_of(self)));
}

} // namespace

bool screen_fill(device *self, const device_tensor *tensors, void *arguments) {
    const auto [job, boxes, reports] = *static_cast<screen_round *>(arguments);
    memcpy(self->staging, boxes, job->boxes * sizeof *boxes);
    fill_kernel<<<job->boxes, block_threads, 0, stream_of(self)>>>(
        *job, static_cast<const screen_box *>(self->staging), parts_of(tensors));
    return finished(self);
}

bool screen_measure(device *self, const device_tensor *tensors, void *arguments) {
    const auto [job, boxes, reports] = *static_cast<screen_round *>(arguments);
    const auto kernel = job->is_complex ? measure_kernel<true> : measure_kernel<false>;
    kernel<<<job->boxes, block_threads, 0, stream_of(self)>>>(
        *job, screen_formulas::number_of(job->function, job->is_complex), parts_of(tensors),
        static_cast<screen_report *>(self->staging));
    if (!finished(self)) {
        return false;
    }
    memcpy(reports, self->staging, job->boxes * sizeof *reports);
    return true;
}
