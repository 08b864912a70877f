#include "kernels/adapters/libcudacxx/cmath/library.hpp"

TARGET_PART(cmath) = complex_adapter::part<libcudacxx_library, complex_adapter::host_loop>();
