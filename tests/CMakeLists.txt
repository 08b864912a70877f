pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# The distribution's interpreter comes first: it is the one that sees the packaged pytest and SciPy.
find_program(ASSAY_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source IN LISTS unit_tests)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE assay-supervisor PkgConfig::CMOCKA)
  add_test(NAME unit/${name} COMMAND ${name})
  set_tests_properties(unit/${name} PROPERTIES LABELS unit TIMEOUT 600)
endforeach()

target_sources(test_stopping PRIVATE "${PROJECT_SOURCE_DIR}/runner/worker/stopping.c")
target_sources(test_row_banks PRIVATE "${PROJECT_SOURCE_DIR}/kernels/reference/native/tensor/banks.c")
target_sources(test_screens PRIVATE unit/gpu_screen_on_host.cpp)

add_subdirectory(fuzz)

file(GLOB plugins CONFIGURE_DEPENDS plugins/*.c)
foreach(source IN LISTS plugins)
  get_filename_component(name "${source}" NAME_WE)
  assay_add_module(plugin-${name} ${name} "${CMAKE_CURRENT_BINARY_DIR}/plugins" "${source}")
  target_link_libraries(plugin-${name} PRIVATE OpenMP::OpenMP_C)
endforeach()
target_link_libraries(plugin-imitating PRIVATE assay-reference)

foreach(name device nvml target)
  assay_add_module(mock-${name} ${name} "${CMAKE_CURRENT_BINARY_DIR}/mocks" mocks/${name}.c)
  target_link_libraries(mock-${name} PRIVATE assay-core OpenMP::OpenMP_C ${CMAKE_DL_LIBS})
endforeach()
target_sources(mock-device PRIVATE mocks/stream.c ../runner/device/host.c ../runner/device/machine.c)

foreach(label cli gpu)
  file(GLOB scripts CONFIGURE_DEPENDS ${label}/test_*.py)
  foreach(script IN LISTS scripts)
    get_filename_component(name "${script}" NAME_WE)
    add_test(NAME ${label}/${name}
             COMMAND "${ASSAY_TEST_PYTHON}" -B -m pytest -q -p no:cacheprovider "${script}")
    set_tests_properties(${label}/${name} PROPERTIES LABELS ${label} TIMEOUT 900 SKIP_RETURN_CODE 77
      ENVIRONMENT "ASSAY_BUILD=${PROJECT_BINARY_DIR};ASSAY_SANITIZED=$<BOOL:${ASSAY_SANITIZE}>")
  endforeach()
endforeach()
