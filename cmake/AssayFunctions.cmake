# What find_package(assay) and FetchContent give a project, beside the targets assay::assay (the
# executable) and assay::plugin (the header).

# assay_add_plugin(<name> <source>...)
#
# Builds <name>.so, a plugin for `assay --target`.
function(assay_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES PREFIX "")
  target_link_libraries(${name} PRIVATE assay::plugin)
endfunction()

# assay_add_tests(<name> SUITES <suite>... [TARGET <target>] [TIER <tier>] [KNOWN <file>...]
#                 [ARGUMENTS <argument>...] [PROPERTIES <property> <value>...])
#
# Adds a test <name>/<suite> for each suite, with its reports in assay-results/<name>/<suite>.
# TARGET, by default <name>, is a CMake target or anything that `assay --target` takes. Paths are
# relative to the current source folder. ARGUMENTS go to `assay run`, and PROPERTIES to each test.
function(assay_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "TARGET;TIER" "SUITES;KNOWN;ARGUMENTS;PROPERTIES")
  if(NOT test_SUITES OR test_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "assay_add_tests: write assay_add_tests(${name} SUITES reduce ...)")
  endif()
  if(NOT DEFINED test_TARGET)
    set(test_TARGET "${name}")
  endif()
  if(TARGET "${test_TARGET}")
    set(test_TARGET "$<TARGET_FILE:${test_TARGET}>")
  endif()
  set(options --target "${test_TARGET}" ${test_ARGUMENTS})
  if(DEFINED test_TIER)
    list(APPEND options --tier "${test_TIER}")
  endif()
  foreach(file IN LISTS test_KNOWN)
    list(APPEND options --known "${file}")
  endforeach()
  foreach(suite IN LISTS test_SUITES)
    get_filename_component(label "${suite}" NAME_WLE)
    add_test(NAME "${name}/${label}" WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
             COMMAND assay::assay run "${suite}" ${options} --format pretty --overwrite
                     --out "${CMAKE_CURRENT_BINARY_DIR}/assay-results/${name}/${label}")
    set_tests_properties("${name}/${label}" PROPERTIES LABELS assay ${test_PROPERTIES})
  endforeach()
endfunction()
