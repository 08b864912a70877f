# Programs that time assay itself. Each is built on request, as the target benchmark-<name>.
file(GLOB programs CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS programs)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(benchmark-${name} EXCLUDE_FROM_ALL "${source}")
  set_target_properties(benchmark-${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(benchmark-${name} PRIVATE assay-reference)
endforeach()
