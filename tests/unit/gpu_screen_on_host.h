/* The formulas of the GPU's screen, compiled for the host so that C can call them. */
#ifndef TESTS_UNIT_GPU_SCREEN_ON_HOST_H
#define TESTS_UNIT_GPU_SCREEN_ON_HOST_H

#include "suites/engines/hunt/screen.h"

#ifdef __cplusplus
extern "C"
#endif
    screen_value
    gpu_screen_value(const char *name, bool is_complex, const double at[4]);

#endif
