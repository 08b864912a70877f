#include "kernels/common/map_elements.cuh"
#include "kernels/libcudacxx/cmath/library.hpp"

TARGET_PART(cmath) = complex_adapter::part<libcudacxx_library, device_loop>();
