#include "kernels/common/map_elements.cuh"
#include "kernels/thrust/cmath/library.hpp"

TARGET_PART(cmath) = complex_adapter::part<thrust_library, device_loop>();
