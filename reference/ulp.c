#include "reference/ulp.h"

#include "core/element.h"

#include <math.h>

static int unit_of_binade(const dtype *type, long exponent) {
    return (int)(exponent > type->min_exponent ? exponent : type->min_exponent) - type->precision;
}

exact_real exact_from_double(const dtype *type, double value) {
    bool has_binade = isfinite(value) && value != 0;
    int exponent = has_binade ? ilogb(value) + 1 : type->min_exponent;
    return (exact_real){.rounded = value,
                        .excess = isinf(value) ? value : 0,
                        .unit = unit_of_binade(type, exponent)};
}

exact_real exact_from_mpfr(const dtype *type, mpfr_srcptr value) {
    if (!mpfr_regular_p(value)) {
        return exact_from_double(type, mpfr_get_d(value, MPFR_RNDN));
    }
    exact_real exact = {.unit = unit_of_binade(type, mpfr_get_exp(value))};
    MPFR_DECL_INIT(whole, 64);
    mpfr_t ulps;
    mpfr_init2(ulps, mpfr_get_prec(value));
    mpfr_mul_2si(ulps, value, -exact.unit, MPFR_RNDN);
    mpfr_rint(whole, ulps, MPFR_RNDN);
    exact.rounded = ldexp(mpfr_get_d(whole, MPFR_RNDN), exact.unit);
    if (fabs(exact.rounded) > float_largest(type)) {
        mpfr_set_d(whole, copysign(float_largest(type), exact.rounded), MPFR_RNDN);
        mpfr_mul_2si(whole, whole, -exact.unit, MPFR_RNDN);
        exact.rounded = copysign(INFINITY, exact.rounded);
    }
    mpfr_sub(whole, ulps, whole, MPFR_RNDN);
    exact.excess = mpfr_get_d(whole, MPFR_RNDN);
    mpfr_clear(ulps);
    return exact;
}

/* In units of 2^unit, with `edge` in the place of infinity. Scaling comes before any subtraction,
 * which could overflow. */
static double in_units(double value, int unit, double edge) {
    return isinf(value) ? copysign(edge, value) : ldexp(value, -unit);
}

double ulp_error(const dtype *type, double got, const exact_real *want, int unit) {
    if (isnan(got) && isinf(want->rounded) && !type->has_infinity) {
        return 0;
    }
    if (isnan(got) || isnan(want->rounded)) {
        return isnan(got) && isnan(want->rounded) ? 0 : INFINITY;
    }
    if (isinf(got) && got == want->rounded) {
        return 0;
    }
    double from = in_units(got, unit, ldexp(1, type->max_exponent - unit));
    double to = in_units(want->rounded, unit, ldexp(float_largest(type), -unit));
    double error = fabs(from - to - ldexp(want->excess, want->unit - unit));
    return isnan(error) ? INFINITY : error;
}

bool float_is_subnormal(const dtype *type, double value) {
    return value != 0 && fabs(value) < float_smallest_normal(type);
}

double float_round(const dtype *type, double value) {
    element stored;
    element_store_real(type->component, &stored, 0, value);
    return element_load_real(type->component, &stored, 0);
}
