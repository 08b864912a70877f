file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(assay-reports STATIC ${sources})
target_link_libraries(assay-reports PUBLIC assay-core PkgConfig::SQLITE)
