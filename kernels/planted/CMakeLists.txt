include(../reference/cpu/tensor/tensor.cmake)

# A file of `folder` or of anywhere/ that has PLANTED_FAULTS is listed; the others are helpers.
function(add_planted_target name folder sound memory)
  file(GLOB sources CONFIGURE_DEPENDS anywhere/*.c ${folder}/*.c ${folder}/*.cpp ${folder}/*.cu)
  set(declarations "")
  set(entries "")
  foreach(source IN LISTS sources)
    file(STRINGS "${source}" definition REGEX "^PLANTED_FAULTS\\(")
    if(definition MATCHES "\\(([a-z0-9_]+)\\)")
      string(APPEND declarations "extern PLANTED_FAULTS(${CMAKE_MATCH_1});\n")
      string(APPEND entries "faults_${CMAKE_MATCH_1}, ")
    endif()
  endforeach()
  set(registry "${CMAKE_CURRENT_BINARY_DIR}/${name}-files.c")
  file(CONFIGURE OUTPUT "${registry}" CONTENT "#include \"kernels/planted/fault.h\"\n
${declarations}\nconst planted_fault *const planted_files[] = {${entries}NULL};\n")
  assay_add_module(target-${name} ${name} "${ASSAY_HOME}/targets" wrapper.c "${registry}" ${sources})
  target_compile_definitions(target-${name} PRIVATE
    TARGET_NAME="${name}" SOUND_TARGET="${sound}" TARGET_MEMORY=${memory})
  target_link_libraries(target-${name} PRIVATE cpu-tensor OpenMP::OpenMP_C ${CMAKE_DL_LIBS})
endfunction()

add_planted_target(planted host cpu ASSAY_HOST)
if(ASSAY_HAVE_CUDA)
  add_planted_target(planted-gpu gpu native ASSAY_CUDA)
  target_compile_options(target-planted-gpu PRIVATE
    $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wno-missing-field-initializers>)
  target_link_libraries(target-planted-gpu PRIVATE CUDA::cudart_static)
else()
  set_property(GLOBAL APPEND PROPERTY ASSAY_TARGETS_LEFT_OUT planted-gpu)
endif()
