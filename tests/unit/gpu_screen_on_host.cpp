#include "tests/unit/gpu_screen_on_host.h"

#include "runner/device/screen_formulas.cuh"

screen_value gpu_screen_value(const char *name, bool is_complex, const double at[4]) {
    const int chosen = screen_formulas::number_of(name, is_complex);
    return is_complex ? screen_formulas::value<true>(chosen, at)
                      : screen_formulas::value<false>(chosen, at);
}
