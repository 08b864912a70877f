cmake_minimum_required(VERSION 3.22)
project(assay VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Conformance and benchmark harness for GPU libraries")

option(ASSAY_CUDA "Build the CUDA targets if nvcc is found" ON)
option(ASSAY_TESTS "Build the tests" OFF)
option(ASSAY_SANITIZE "Build with ASan and UBSan, and without CUDA" OFF)
option(ASSAY_WERROR "Treat warnings as errors" OFF)
set(ASSAY_ARCHS "" CACHE STRING "GPU architectures, such as 80;90. Default: the GPU present, else 90")
set(ASSAY_PARTS "." CACHE STRING "Build only the folders of kernels/ that match this expression")

# All that the executable finds at run time is here, in the build tree as in a bundle.
set(ASSAY_HOME "${PROJECT_BINARY_DIR}/lib/assay")

include(cmake/Compilers.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Registry.cmake)
include(cmake/Plugins.cmake)

add_subdirectory(core)
add_subdirectory(reference)
add_subdirectory(suites)
add_subdirectory(reports)
add_subdirectory(kernels)
add_subdirectory(runner)
include(cmake/Package.cmake)
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(examples)
  add_subdirectory(benchmarks)
endif()
if(ASSAY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
