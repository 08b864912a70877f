#include "reports/render/figures.h"

#include "core/memory.h"

#include <math.h>
#include <stdio.h>

static figure with_unit(double value, const char *unit) {
    figure shown = {""};
    double size = fabs(value);
    if (size >= 1e7 || (size < 0.001 && size > 0)) {
        snprintf(shown.text, sizeof shown.text, "%.3g%s", value, unit);
    } else if (!isnan(value)) {
        int decimals = size >= 99.95 || size == 0 ? 0 : size >= 9.995 ? 1 : size >= 0.1 ? 2 : 4;
        snprintf(shown.text, sizeof shown.text, "%.*f%s", decimals, value, unit);
    }
    return shown;
}

static figure in_thousands(double value, const char *const units[], size_t count) {
    size_t unit = 0;
    for (; unit + 1 < count && value >= 999.5; unit++) {
        value /= 1000;
    }
    return with_unit(value, units[unit]);
}

figure figure_plain(double value) {
    return with_unit(value, "");
}

figure figure_seconds(double seconds) {
    static const char *const units[] = {" ns", " us", " ms", " s"};
    return in_thousands(seconds * 1e9, units, COUNT_OF(units));
}

figure figure_rate(double per_second, timing_rate rate) {
    static const char *const units[] = {" /s", " k/s", " M/s", " G/s", " T/s"};
    static const char *const flops[] = {" FLOP/s", " kFLOP/s", " MFLOP/s", " GFLOP/s", " TFLOP/s"};
    return in_thousands(per_second, rate == RATE_FLOPS ? flops : units, COUNT_OF(units));
}

figure figure_percent(double fraction) {
    figure shown = {""};
    if (!isnan(fraction)) {
        snprintf(shown.text, sizeof shown.text, "%.*f%%", fraction < 0.0995, 100 * fraction);
    }
    return shown;
}

figure figure_change(double fraction) {
    figure shown = {""};
    if (!isnan(fraction)) {
        snprintf(shown.text, sizeof shown.text, fraction < 1e4 ? "%+.1f%%" : "%+.2g%%",
                 100 * fraction);
    }
    return shown;
}

figure figure_ratio(double ratio) {
    return with_unit(ratio, "x");
}

const char *figure_outcome(outcome code) {
    return code == OUTCOME_HELD ? "PASS" : code == OUTCOME_FINDINGS ? "FAIL" : "UNDECIDED";
}
