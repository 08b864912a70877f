# A project that tests its kernels with assay.
#
#     cmake -S . -B build && cmake --build build && ctest --test-dir build --output-on-failure
cmake_minimum_required(VERSION 3.22)
project(my_kernels LANGUAGES C)

option(WITH_GPU "Also build and test the CUDA kernels" OFF)
set(FETCH_ASSAY_FROM "" CACHE STRING "A git URL to build assay from, in place of an installed one")

if(FETCH_ASSAY_FROM)
  include(FetchContent)
  # Bundled targets take minutes to compile, and these tests need none.
  set(ASSAY_PARTS none)
  set(ASSAY_CUDA ${WITH_GPU})
  FetchContent_Declare(assay GIT_REPOSITORY "${FETCH_ASSAY_FROM}" GIT_TAG main)
  FetchContent_MakeAvailable(assay)
else()
  find_package(assay 0.1 REQUIRED)
endif()

enable_testing()

assay_add_plugin(my_sum ../sum_host.c)
assay_add_tests(my_sum SUITES reduce sums.yaml TIER smoke)

if(WITH_GPU)
  enable_language(CUDA)
  assay_add_plugin(row_argmax ../row_argmax.cu)
  assay_add_tests(row_argmax SUITES argmax PROPERTIES RESOURCE_LOCK gpu)
endif()
