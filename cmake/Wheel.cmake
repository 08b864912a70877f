# The wheel holds a portable installation, in the folder assay/prefix of its Python package.

if(NOT ASSAY_BUILT)
  # pip shows this only if the build then fails.
  execute_process(COMMAND "${PROJECT_SOURCE_DIR}/scripts/install-packages" --advise build)
endif()

# Must follow every other installation rule. `build` is this build's folder, or a finished one.
function(assay_install_wheel build)
  if(NOT build STREQUAL PROJECT_BINARY_DIR)
    install(SCRIPT "${build}/cmake_install.cmake")
  endif()
  # Where the wheels that PyTorch and JAX depend on put NVIDIA's libraries, for CUDA 13 and 12.
  set(nvidia "../../nvidia/cu13/lib ../../nvidia/curand/lib ../../nvidia/cublas/lib")
  install(CODE "
    execute_process(COMMAND \"${PROJECT_SOURCE_DIR}/scripts/make-portable\" \"${build}\"
                            \"\${CMAKE_INSTALL_PREFIX}\" ${nvidia}
                    COMMAND_ERROR_IS_FATAL ANY)")
endfunction()
