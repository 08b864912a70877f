# The host code that the cub parts share.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/../../reference/native/fold/fold.cmake")
if(ASSAY_HAVE_CUDA)
  add_library(cub-segments STATIC "${CMAKE_CURRENT_LIST_DIR}/segments.c"
                                  "${CMAKE_CURRENT_LIST_DIR}/version.cu")
  target_link_libraries(cub-segments PUBLIC fold-schedule CUDA::cudart_static)
endif()
