#include "suites/engines/hunt/host_screen.h"

#include "core/text.h"
#include "reference/real_function_list.h"
#include "suites/engines/hunt/screen_error.h"

#include <tgmath.h>

typedef long double complex widest;

/* One of the members after the name is set. */
struct wider_function {
    const char *name;
    struct {
        double (*narrow)(double, double);
        long double (*wide)(long double, long double);
    } real;
    struct {
        double complex (*narrow)(double complex);
        widest (*wide)(widest);
    } plane;
    screen_value (*other)(widest z, widest w);
};

/* CMPLXL, which older glibc hides from Clang. */
static widest widest_of(long double real, long double imaginary) {
    return __builtin_complex(real, imaginary);
}

static screen_value value_of(widest z) {
    return (screen_value){{creall(z), cimagl(z)}, 1};
}

static widest modulus(widest z) {
    return cabsl(z);
}

static widest phase(widest z) {
    return cargl(z);
}

static widest polar(widest z) {
    return widest_of(cabsl(z), cargl(z));
}

static widest rect(widest z) {
    return widest_of(creall(z) * cosl(cimagl(z)), creall(z) * sinl(cimagl(z)));
}

static screen_value product(widest z, widest w) {
    return value_of(z * w);
}

static screen_value quotient(widest z, widest w) {
    return value_of(z / w);
}

static screen_value power(widest z, widest w) {
    widest exponent = w * clogl(z);
    screen_value value = value_of(cexpl(exponent));
    value.condition = (double)(1 + cabsl(exponent));
    return value;
}

static screen_value log_base(widest z, widest w) {
    return value_of(clogl(z) / clogl(w));
}

/* <tgmath.h> picks each function by the type of x. */
#define WIDER(name, inputs, exact, screened)                                                       \
    static double narrow_##name(double x, __attribute__((unused)) double y) {                      \
        return screened;                                                                           \
    }                                                                                              \
    static long double wide_##name(long double x, __attribute__((unused)) long double y) {         \
        return screened;                                                                           \
    }
#define WIDER_ROW(name, ...) {#name, .real = {narrow_##name, wide_##name}},

REAL_FUNCTIONS(WIDER)

static const wider_function real_functions[] = {REAL_FUNCTIONS(WIDER_ROW){0}};

static const wider_function complex_functions[] = {
    {"exp", .plane = {cexp, cexpl}},
    {"log", .plane = {clog, clogl}},
    {"log10", .plane = {clog10, clog10l}},
    {"sqrt", .plane = {csqrt, csqrtl}},
    {"sin", .plane = {csin, csinl}},
    {"cos", .plane = {ccos, ccosl}},
    {"tan", .plane = {ctan, ctanl}},
    {"sinh", .plane = {csinh, csinhl}},
    {"cosh", .plane = {ccosh, ccoshl}},
    {"tanh", .plane = {ctanh, ctanhl}},
    {"asin", .plane = {casin, casinl}},
    {"acos", .plane = {cacos, cacosl}},
    {"atan", .plane = {catan, catanl}},
    {"asinh", .plane = {casinh, casinhl}},
    {"acosh", .plane = {cacosh, cacoshl}},
    {"atanh", .plane = {catanh, catanhl}},
    {"abs", .plane = {.wide = modulus}},
    {"phase", .plane = {.wide = phase}},
    {"polar", .plane = {.wide = polar}},
    {"rect", .plane = {.wide = rect}},
    {"mul", .other = product},
    {"div", .other = quotient},
    {"pow", .other = power},
    {"log_base", .other = log_base},
    {0},
};

const wider_function *wider_find(const char *name, bool is_complex) {
    const wider_function *function = is_complex ? complex_functions : real_functions;
    while (function->name != NULL && !text_equal(function->name, name)) {
        function++;
    }
    return function->name != NULL ? function : NULL;
}

screen_value wider_value(const wider_function *function, int bits, const double at[4]) {
    bool narrow = bits < 64;
    if (function->real.wide != NULL) {
        return value_of(narrow ? function->real.narrow(at[0], at[1])
                               : function->real.wide(at[0], at[1]));
    }
    if (function->other != NULL) {
        return function->other(widest_of(at[0], at[1]), widest_of(at[2], at[3]));
    }
    return value_of(narrow && function->plane.narrow != NULL
                        ? function->plane.narrow(__builtin_complex(at[0], at[1]))
                        : function->plane.wide(widest_of(at[0], at[1])));
}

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
