include("${CMAKE_CURRENT_LIST_DIR}/assay-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AssayFunctions.cmake")
