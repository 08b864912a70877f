# What the reduce and argmax parts share.
include_guard(GLOBAL)
add_library(cpu-rows STATIC "${CMAKE_CURRENT_LIST_DIR}/rows.c" "${CMAKE_CURRENT_LIST_DIR}/lanes.c")
target_link_libraries(cpu-rows PUBLIC OpenMP::OpenMP_C)
