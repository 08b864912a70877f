# Bundled targets. A target is put together from parts, one for each family that it serves.

# A loadable module <folder>/<name>.so that keeps the symbols of static libraries, such as its
# copy of cudart, to itself.
function(assay_add_module target name folder)
  add_library(${target} MODULE ${ARGN})
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME "${name}"
                                             LIBRARY_OUTPUT_DIRECTORY "${folder}")
  target_link_options(${target} PRIVATE "LINKER:--exclude-libs,ALL")
  if(NOT ASSAY_SANITIZE)
    target_link_options(${target} PRIVATE "LINKER:--no-undefined")
  endif()
  target_link_libraries(${target} PRIVATE m)
endfunction()

# assay_add_part(<target> <family> HOST|CUDA SOURCES ... [LIBRARIES ...] [DEFINITIONS ...]
#                [OPTIONS ...] [KEYS ...])
#
# The sources define `const assay_target part_<family>` (see kernels/common/parts.h). HOST or CUDA
# says where the target's memory lives; a CUDA part is left out of a build without nvcc. KEYS are
# those of `--target NAME:KEY=VALUE` that the part's `open` reads.
function(assay_add_part target family)
  cmake_parse_arguments(part "HOST;CUDA" "" "SOURCES;LIBRARIES;DEFINITIONS;OPTIONS;KEYS" ${ARGN})
  if(part_CUDA AND NOT ASSAY_HAVE_CUDA)
    set_property(GLOBAL APPEND PROPERTY ASSAY_TARGETS_LEFT_OUT ${target})
    return()
  endif()
  set(objects part-${target}-${family})
  add_library(${objects} OBJECT ${part_SOURCES})
  target_link_libraries(${objects} PUBLIC ${part_LIBRARIES})
  target_compile_definitions(${objects} PRIVATE ${part_DEFINITIONS})
  target_compile_options(${objects} PRIVATE ${part_OPTIONS})
  set_property(GLOBAL APPEND PROPERTY ASSAY_TARGETS ${target})
  set_property(GLOBAL APPEND PROPERTY ASSAY_FAMILIES_${target} ${family})
  set_property(GLOBAL APPEND PROPERTY ASSAY_KEYS_${target} ${part_KEYS})
  set_property(GLOBAL PROPERTY ASSAY_ON_GPU_${target} ${part_CUDA})
endfunction()

# Links the parts that have been added into one plugin for each target: `target-<name>`.
function(assay_link_targets)
  get_property(targets GLOBAL PROPERTY ASSAY_TARGETS)
  list(REMOVE_DUPLICATES targets)
  foreach(target IN LISTS targets)
    get_property(families GLOBAL PROPERTY ASSAY_FAMILIES_${target})
    get_property(on_gpu GLOBAL PROPERTY ASSAY_ON_GPU_${target})
    set(registry "${CMAKE_CURRENT_BINARY_DIR}/${target}-parts.c")
    assay_write_registry("${registry}" kernels/common/parts.h assay_target parts part_ ${families})
    assay_add_module(target-${target} ${target} "${ASSAY_HOME}/targets"
                     "${PROJECT_SOURCE_DIR}/kernels/common/parts.c" "${registry}")
    list(JOIN families " " names)
    get_property(keys GLOBAL PROPERTY ASSAY_KEYS_${target})
    list(JOIN keys " " keys)
    target_compile_definitions(target-${target} PRIVATE TARGET_NAME="${target}" TARGET_KEYS="${keys}"
      TARGET_FAMILIES="${names}" TARGET_MEMORY=$<IF:$<BOOL:${on_gpu}>,ASSAY_CUDA,ASSAY_HOST>)
    list(TRANSFORM families PREPEND part-${target}-)
    target_link_libraries(target-${target} PRIVATE ${families})
    if(on_gpu)
      target_compile_definitions(target-${target} PRIVATE TARGET_ON_GPU)
      target_link_libraries(target-${target} PRIVATE CUDA::cudart_static)
    endif()
  endforeach()
endfunction()
