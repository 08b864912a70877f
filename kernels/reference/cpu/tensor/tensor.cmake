# The kernels, which the planted faults build on too.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/../rows/rows.cmake")
add_library(cpu-tensor STATIC "${CMAKE_CURRENT_LIST_DIR}/wide_row.c"
                              "${CMAKE_CURRENT_LIST_DIR}/operations.c")
target_link_libraries(cpu-tensor PUBLIC cpu-rows)
