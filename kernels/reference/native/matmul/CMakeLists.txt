assay_add_part(native matmul CUDA SOURCES part.cu KEYS instruction)
if(ASSAY_HAVE_CUDA)
  # wgmma needs sm_90a, whose code runs nowhere else, so later GPUs get plain PTX as well.
  set(architectures ${CMAKE_CUDA_ARCHITECTURES})
  list(TRANSFORM architectures REPLACE "^90$" "90a;90-virtual")
  set_property(TARGET part-native-matmul PROPERTY CUDA_ARCHITECTURES ${architectures})
endif()
