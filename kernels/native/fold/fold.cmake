# The planner and the host code that the reduce and argmax parts share.
include_guard(GLOBAL)
set(folder "${CMAKE_CURRENT_LIST_DIR}")
add_library(fold-plan STATIC "${folder}/layout.c" "${folder}/plan.c" "${folder}/shapes.c")
if(ASSAY_HAVE_CUDA)
  add_library(fold-part STATIC "${folder}/part.c")
  target_link_libraries(fold-part PUBLIC fold-plan CUDA::cudart_static)
endif()
