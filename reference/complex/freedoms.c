#include "reference/complex/approximations.h"

#include "core/memory.h"
#include "core/text.h"

#include <math.h>

enum { REAL, IMAGINARY };

/* Classes of a part of the input, as a mask. */
enum {
    ZERO = 1,
    NONZERO = 2,
    PLUS_INFINITY = 4,
    MINUS_INFINITY = 8,
    NOT_A_NUMBER = 16,
    INFINITE = PLUS_INFINITY | MINUS_INFINITY,
    NOT_FINITE = INFINITE | NOT_A_NUMBER
};

typedef enum freedom_kind {
    ANY_SIGN,
    /* C takes the sign of this zero from sin 2y, and the Array API from y. */
    SIGN_OF_INPUT_TOO,
    /* C11 and Python give NaN where C23 and the Array API give a number. */
    INPUT_OR_NAN,
    HALF_PI_OR_NAN
} freedom_kind;

typedef struct freedom {
    const char *function;
    int x, y;
    int part;
    freedom_kind kind;
} freedom;

static const freedom freedoms[] = {
    {"exp", INFINITE, NOT_FINITE, REAL, ANY_SIGN},
    {"exp", MINUS_INFINITY, NOT_FINITE, IMAGINARY, ANY_SIGN},
    {"sqrt", MINUS_INFINITY, NOT_A_NUMBER, IMAGINARY, ANY_SIGN},
    {"acos", INFINITE, NOT_A_NUMBER, IMAGINARY, ANY_SIGN},
    {"acosh", ZERO, NOT_A_NUMBER, IMAGINARY, HALF_PI_OR_NAN},
    {"asinh", NOT_A_NUMBER, INFINITE, REAL, ANY_SIGN},
    {"asin", INFINITE, NOT_A_NUMBER, IMAGINARY, ANY_SIGN},
    {"atanh", NOT_A_NUMBER, INFINITE, REAL, ANY_SIGN},
    {"atan", INFINITE, NOT_A_NUMBER, IMAGINARY, ANY_SIGN},
    {"sinh", ZERO | INFINITE, NOT_FINITE, REAL, ANY_SIGN},
    {"sin", NOT_FINITE, ZERO | INFINITE, IMAGINARY, ANY_SIGN},
    {"cosh", ZERO, NOT_FINITE, IMAGINARY, ANY_SIGN},
    {"cosh", NOT_A_NUMBER, ZERO, IMAGINARY, ANY_SIGN},
    {"cosh", INFINITE, INFINITE, REAL, ANY_SIGN},
    {"cos", NOT_FINITE, ZERO, IMAGINARY, ANY_SIGN},
    {"cos", ZERO, NOT_A_NUMBER, IMAGINARY, ANY_SIGN},
    {"cos", INFINITE, INFINITE, REAL, ANY_SIGN},
    {"tanh", INFINITE, NOT_FINITE, IMAGINARY, ANY_SIGN},
    {"tanh", INFINITE, NONZERO, IMAGINARY, SIGN_OF_INPUT_TOO},
    {"tanh", ZERO, NOT_FINITE, REAL, INPUT_OR_NAN},
    {"tan", NOT_FINITE, INFINITE, REAL, ANY_SIGN},
    {"tan", NONZERO, INFINITE, REAL, SIGN_OF_INPUT_TOO},
    {"tan", NOT_FINITE, ZERO, IMAGINARY, INPUT_OR_NAN},
    {"rect", ZERO | INFINITE, NOT_FINITE, REAL, ANY_SIGN},
    {"rect", ZERO, NOT_FINITE, IMAGINARY, ANY_SIGN},
    {"rect", NOT_A_NUMBER, ZERO, IMAGINARY, ANY_SIGN},
};

static int class_of(double value) {
    if (isinf(value)) {
        return value > 0 ? PLUS_INFINITY : MINUS_INFINITY;
    }
    if (isnan(value)) {
        return NOT_A_NUMBER;
    }
    return value == 0 ? ZERO : NONZERO;
}

static exact_real half_pi(const dtype *type) {
    MPFR_DECL_INIT(angle, 128);
    mpfr_const_pi(angle, MPFR_RNDN);
    mpfr_div_2ui(angle, angle, 1, MPFR_RNDN);
    return exact_from_mpfr(type, angle);
}

static void grant(const freedom *granted, const dtype *type, const point *at, truth *known) {
    int part = granted->part;
    switch (granted->kind) {
    case ANY_SIGN:
        known->sign_is_free[part] = true;
        break;
    case SIGN_OF_INPUT_TOO:
        known->sign_is_free[part] = !signbit(known->part[part].rounded) != !signbit(at->part[part]);
        break;
    case INPUT_OR_NAN:
        known->part[part] = exact_from_double(type, at->part[part]);
        known->may_be_nan[part] = true;
        break;
    case HALF_PI_OR_NAN:
        known->part[part] = half_pi(type);
        known->sign_is_free[part] = known->may_be_nan[part] = true;
        break;
    }
}

void qualify_annex_g(const math_function *function, const dtype *type, const point *at,
                     truth *known) {
    if (point_is_finite(at)) {
        return;
    }
    for (const freedom *row = freedoms; row < freedoms + COUNT_OF(freedoms); row++) {
        if ((row->x & class_of(at->part[0])) != 0 && (row->y & class_of(at->part[1])) != 0 &&
            text_equal(row->function, function->name)) {
            grant(row, type, at, known);
        }
    }
}

void qualify_rect(const math_function *function, const dtype *type, const point *at, truth *known) {
    qualify_annex_g(function, type, at, known);
    known->scope = point_is_finite(at) ? SCOPE_SPECIFIED : SCOPE_UNSPECIFIED;
}

/* No standard gives the sign of a zero from these functions, or says in which part an infinity or a
 * NaN must show. */
static void qualify_binary(const point *at, bool defined, bool in_range, truth *known) {
    for (int part = 0; part < RESULT_PARTS_MAX; part++) {
        known->may_be_nan[part] = point_has_nan(at);
        known->sign_is_free[part] = point_has_nan(at) || known->part[part].rounded == 0;
    }
    truth_scope if_defined = in_range ? SCOPE_SPECIFIED : SCOPE_FULL_RANGE;
    known->scope = defined && point_is_finite(at) ? if_defined : SCOPE_UNSPECIFIED;
}

/* Whether the product is zero, or normal with room to add another. */
static bool product_in_range(const dtype *type, double left, double right) {
    double size = fabs(left * right);
    return left == 0 || right == 0 ||
           (size > float_smallest_normal(type) && size < float_largest(type) / 2);
}

static bool products_in_range(const dtype *type, const double *z, const double *w) {
    return product_in_range(type, z[0], w[0]) && product_in_range(type, z[0], w[1]) &&
           product_in_range(type, z[1], w[0]) && product_in_range(type, z[1], w[1]);
}

static bool far_from_overflow(const dtype *type, const truth *known) {
    return fabs(known->part[0].rounded) < float_largest(type) / 2 &&
           fabs(known->part[1].rounded) < float_largest(type) / 2;
}

static bool is_zero(const double *z) {
    return z[0] == 0 && z[1] == 0;
}

void qualify_mul(const math_function *function, const dtype *type, const point *at, truth *known) {
    (void)function;
    qualify_binary(at, true, products_in_range(type, at->part, at->part + 2), known);
}

void qualify_div(const math_function *function, const dtype *type, const point *at, truth *known) {
    (void)function;
    const double *w = at->part + 2;
    bool in_range = products_in_range(type, at->part, w) && products_in_range(type, w, w) &&
                    far_from_overflow(type, known);
    qualify_binary(at, !is_zero(w), in_range, known);
}

void qualify_pow(const math_function *function, const dtype *type, const point *at, truth *known) {
    (void)function;
    /* Beyond this, the error allowed nears the size of the result. */
    bool meaningful = known->condition < ldexp(1, type->precision - 10);
    qualify_binary(at, !is_zero(at->part) && meaningful && far_from_overflow(type, known), true,
                   known);
}

/* Whether log z is so small that its square leaves the range. */
static bool is_almost_one(const dtype *type, const double *z) {
    return z[0] == 1 && fabs(z[1]) < 1 && !product_in_range(type, z[1], z[1]);
}

void qualify_log_base(const math_function *function, const dtype *type, const point *at,
                      truth *known) {
    (void)function;
    const double *z = at->part;
    const double *base = at->part + 2;
    bool defined = !is_zero(z) && !is_zero(base) && !(base[0] == 1 && base[1] == 0);
    qualify_binary(at, defined, !is_almost_one(type, z) && !is_almost_one(type, base), known);
}
