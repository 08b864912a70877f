#include "kernels/adapters/thrust/cmath/library.hpp"
#include "kernels/common/map_elements.cuh"

TARGET_PART(cmath) = complex_adapter::part<thrust_library, device_loop>();
