#include "kernels/adapters/libcudacxx/cmath/library.hpp"
#include "kernels/common/map_elements.cuh"

TARGET_PART(cmath) = complex_adapter::part<libcudacxx_library, device_loop>();
