#include "kernels/adapters/thrust/cmath/library.hpp"

TARGET_PART(cmath) = complex_adapter::part<thrust_library, complex_adapter::host_loop>();
