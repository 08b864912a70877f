assay_folders_with(families families/*/family.c)
list(TRANSFORM families REPLACE "^families/" "")
assay_write_registry("${CMAKE_CURRENT_BINARY_DIR}/families.c" suites/family.h family families
                     family_ ${families})
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(assay-suites STATIC ${sources} "${CMAKE_CURRENT_BINARY_DIR}/families.c")
target_link_libraries(assay-suites PUBLIC assay-reference)

# GCC vectorises the rounding of inputs only if nothing can trap. Not for every file: on Arm it then
# turns (double)(int64_t)-0.5 into -0, which changes the atomics' inputs.
set_source_files_properties(families/tensor/inputs.c PROPERTIES COMPILE_OPTIONS -fno-trapping-math)

assay_copy_data(tables "${CMAKE_CURRENT_SOURCE_DIR}/families" */*.yaml)
assay_copy_data(known "${PROJECT_SOURCE_DIR}/known" *.yaml)
