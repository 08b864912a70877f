assay_folders_with(families families/*/family.c)
list(TRANSFORM families REPLACE "^families/" "")
assay_write_registry("${CMAKE_CURRENT_BINARY_DIR}/families.c" suites/family.h family families
                     family_ ${families})
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(assay-suites STATIC ${sources} "${CMAKE_CURRENT_BINARY_DIR}/families.c")
target_link_libraries(assay-suites PUBLIC assay-reference)

assay_copy_data(tables "${CMAKE_CURRENT_SOURCE_DIR}/families" */*.yaml)
assay_copy_data(known "${PROJECT_SOURCE_DIR}/known" *.yaml)
