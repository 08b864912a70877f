file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(assay-core STATIC ${sources})
target_link_libraries(assay-core PUBLIC PkgConfig::JANSSON PkgConfig::XXHASH m)
