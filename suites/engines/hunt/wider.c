#include "suites/engines/hunt/wider.h"

#include "core/text.h"
#include "reference/real_function_list.h"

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
