#include "kernels/common/complex_adapter.cuh"
#include "kernels/thrust/cmath/library.hpp"

TARGET_PART(cmath) = complex_adapter::part<thrust_library, complex_adapter::device_loop>();
