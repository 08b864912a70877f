assay_add_part(libcudacxx cmath CUDA SOURCES device.cu)

# The host build needs only the toolkit's headers, which CUDA 13 moved to a folder of their own.
# clang-tidy needs the standard spelled out, and cannot read their half-precision types.
if(ASSAY_HAVE_CUDA)
  assay_add_part(libcudacxx-host cmath HOST SOURCES host.cpp OPTIONS -std=gnu++17
                 DEFINITIONS CCCL_DISABLE_FP16_SUPPORT)
  list(TRANSFORM CUDAToolkit_INCLUDE_DIRS APPEND /cccl OUTPUT_VARIABLE moved)
  target_include_directories(part-libcudacxx-host-cmath SYSTEM PRIVATE
                             ${moved} ${CUDAToolkit_INCLUDE_DIRS})
else()
  set_property(GLOBAL APPEND PROPERTY ASSAY_TARGETS_LEFT_OUT libcudacxx-host)
endif()
