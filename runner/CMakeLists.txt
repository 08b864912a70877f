file(GLOB worker_sources CONFIGURE_DEPENDS worker/*.c worker/*.cpp device/*.c)
list(FILTER worker_sources EXCLUDE REGEX "/main\\.c$")
add_library(assay-worker SHARED ${worker_sources})
target_link_libraries(assay-worker PRIVATE assay-suites benchmark::benchmark ${CMAKE_DL_LIBS})
target_link_options(assay-worker PRIVATE "LINKER:--exclude-libs,ALL")

add_executable(assay-worker-main worker/main.c)
target_link_libraries(assay-worker-main PRIVATE assay-worker)
set_target_properties(assay-worker assay-worker-main PROPERTIES OUTPUT_NAME assay-worker
  LIBRARY_OUTPUT_DIRECTORY "${ASSAY_HOME}" RUNTIME_OUTPUT_DIRECTORY "${ASSAY_HOME}")

if(ASSAY_HAVE_CUDA)
  file(GLOB cuda_sources CONFIGURE_DEPENDS device/*.cu)
  assay_add_module(assay-device-cuda device-cuda "${ASSAY_HOME}" ${cuda_sources})
  target_link_libraries(assay-device-cuda PRIVATE ${CMAKE_DL_LIBS})
endif()

# All of the executable but its commands, so that tests can link it.
file(GLOB supervisor_sources CONFIGURE_DEPENDS *.c tables/*.c supervisor/*.c)
add_library(assay-supervisor STATIC ${supervisor_sources}
            device/failures.c device/machine.c device/units.c)
target_link_libraries(assay-supervisor
  PUBLIC assay-suites assay-reports PkgConfig::YAML Threads::Threads)
get_property(left_out GLOBAL PROPERTY ASSAY_TARGETS_LEFT_OUT)
list(JOIN left_out " " left_out)
set_source_files_properties(supervisor/target_spec.c PROPERTIES
                            COMPILE_DEFINITIONS ASSAY_TARGETS_LEFT_OUT="${left_out}")

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.c)
file(GLOB commands CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/cli/commands" cli/commands/*.c)
list(TRANSFORM commands REPLACE "\\.c$" "")
assay_write_registry("${CMAKE_CURRENT_BINARY_DIR}/commands.c" runner/cli/command.h command commands
                     command_ ${commands})
add_executable(assay ${cli_sources} "${CMAKE_CURRENT_BINARY_DIR}/commands.c")
target_link_libraries(assay PRIVATE assay-supervisor)
set_target_properties(assay PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_dependencies(assay assay-worker-main assay-tables assay-known)

assay_copy_data(python "${CMAKE_CURRENT_SOURCE_DIR}/python" */*.py */py.typed)
add_dependencies(assay assay-python)
