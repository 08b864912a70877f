# The planner and the host code that the reduce and argmax parts share.
include_guard(GLOBAL)
set(planner column_shapes.c grid.c layout.c plan.c shapes.c)
list(TRANSFORM planner PREPEND "${CMAKE_CURRENT_LIST_DIR}/")
add_library(fold-plan STATIC ${planner})
if(ASSAY_HAVE_CUDA)
  add_library(fold-part STATIC "${CMAKE_CURRENT_LIST_DIR}/part.c")
  target_link_libraries(fold-part PUBLIC fold-plan CUDA::cudart_static)
endif()
