# Builds each example as a plugin in examples/ of the build folder.
file(GLOB sources CONFIGURE_DEPENDS *.c)
if(ASSAY_HAVE_CUDA)
  file(GLOB cuda_sources CONFIGURE_DEPENDS *.cu)
  set_source_files_properties(${cuda_sources} PROPERTIES
                              COMPILE_OPTIONS -Xcompiler=-Wno-missing-field-initializers)
endif()
foreach(source IN LISTS sources cuda_sources)
  get_filename_component(name "${source}" NAME_WE)
  assay_add_module(example-${name} ${name} "${CMAKE_CURRENT_BINARY_DIR}" "${source}")
endforeach()
