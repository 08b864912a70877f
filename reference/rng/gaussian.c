#include "reference/rng/gaussian.h"

#include <math.h>
#include <mpfr.h>

enum { PRECISION = 128, NEWTON_STEPS = 12 };

static double in_epsilons(const law *of, double distance, double radius) {
    double scale = of->stddev * radius + fabs(of->mean) + (of->kind == LAW_LOGNORMAL);
    double error = distance == 0 ? 0 : ldexp(fabs(distance) / scale, of->type->precision - 1);
    return isnan(error) ? INFINITY : error;
}

static void set_radius(mpfr_t radius, double u) {
    mpfr_set_d(radius, u, MPFR_RNDN);
    mpfr_log(radius, radius, MPFR_RNDN);
    mpfr_mul_si(radius, radius, -2, MPFR_RNDN);
    mpfr_sqrt(radius, radius, MPFR_RNDN);
}

/* Each of these two sets the standard normal value and returns its radius. */
static double set_box_muller(mpfr_t value, const normal_source *source) {
    MPFR_DECL_INIT(radius, PRECISION);
    set_radius(radius, source->u);
    mpfr_const_pi(value, MPFR_RNDN);
    mpfr_mul_d(value, value, 2 * source->v, MPFR_RNDN);
    (source->method == NORMAL_SINE ? mpfr_sin : mpfr_cos)(value, value, MPFR_RNDN);
    mpfr_mul(value, value, radius, MPFR_RNDN);
    return mpfr_get_d(radius, MPFR_RNDN);
}

/* Newton's method on ln(erfc(x) / 2u). That is concave, so from sqrt(-ln u), which lies beyond the
 * root, the steps never overshoot. The quantile is -sqrt(2) x. */
static double set_quantile(mpfr_t value, const normal_source *source) {
    MPFR_DECL_INIT(tail, PRECISION);
    MPFR_DECL_INIT(step, PRECISION);
    mpfr_set_d(value, sqrt(-log(source->u)), MPFR_RNDN);
    for (int i = 0; i < NEWTON_STEPS; i++) {
        double x = mpfr_get_d(value, MPFR_RNDN);
        mpfr_erfc(tail, value, MPFR_RNDN);
        mpfr_div_d(step, tail, 2 * source->u, MPFR_RNDN);
        mpfr_log(step, step, MPFR_RNDN);
        mpfr_mul(step, step, tail, MPFR_RNDN);
        /* The slope's precision affects only the speed of convergence. */
        mpfr_div_d(step, step, M_2_SQRTPI * exp(-x * x), MPFR_RNDN);
        mpfr_add(value, value, step, MPFR_RNDN);
    }
    mpfr_sqrt_ui(step, 2, MPFR_RNDN);
    mpfr_mul(value, value, step, MPFR_RNDN);
    mpfr_mul_d(value, value, -source->v, MPFR_RNDN);
    return fmax(fabs(mpfr_get_d(value, MPFR_RNDN)), 1);
}

double gaussian_error(const law *of, const normal_source *source, double got, double *want) {
    MPFR_DECL_INIT(exact, PRECISION);
    MPFR_DECL_INIT(distance, PRECISION);
    double radius = source->method == NORMAL_QUANTILE ? set_quantile(exact, source)
                                                      : set_box_muller(exact, source);
    mpfr_mul_d(exact, exact, of->stddev, MPFR_RNDN);
    mpfr_add_d(exact, exact, of->mean, MPFR_RNDN);
    mpfr_set_d(distance, got, MPFR_RNDN);
    if (of->kind == LAW_LOGNORMAL) {
        mpfr_log(distance, distance, MPFR_RNDN);
    }
    mpfr_sub(distance, distance, exact, MPFR_RNDN);
    if (of->kind == LAW_LOGNORMAL) {
        mpfr_exp(exact, exact, MPFR_RNDN);
    }
    *want = mpfr_get_d(exact, MPFR_RNDN);
    return in_epsilons(of, mpfr_get_d(distance, MPFR_RNDN), radius);
}

double gaussian_screen(const law *of, const normal_source *source, double got) {
    double centred = (of->kind == LAW_LOGNORMAL ? log(got) : got) - of->mean;
    if (source->method == NORMAL_QUANTILE) {
        /* One step of Newton's method from the value itself measures its distance. */
        double score = source->v * centred / of->stddev;
        double density = exp(-score * score / 2) / sqrt(2 * M_PI);
        double step = (erfc(-score * M_SQRT1_2) / 2 - source->u) / density;
        return in_epsilons(of, step * of->stddev, fmax(fabs(score), 1));
    }
    double radius = sqrt(-2 * log(source->u));
    double angle = 2 * M_PI * (source->v > 0.5 ? source->v - 1 : source->v);
    double turned = source->method == NORMAL_SINE ? sin(angle) : cos(angle);
    return in_epsilons(of, centred - of->stddev * radius * turned, radius);
}
