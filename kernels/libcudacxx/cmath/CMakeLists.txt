assay_add_part(libcudacxx cmath CUDA SOURCES device.cu)

# The host build needs only the toolkit's headers, which CUDA 13 moved to a folder of their own.
if(ASSAY_HAVE_CUDA)
  assay_add_part(libcudacxx-host cmath HOST SOURCES host.cpp)
  list(TRANSFORM CUDAToolkit_INCLUDE_DIRS APPEND /cccl OUTPUT_VARIABLE moved)
  target_include_directories(part-libcudacxx-host-cmath SYSTEM PRIVATE ${moved} ${CUDAToolkit_INCLUDE_DIRS})
endif()
