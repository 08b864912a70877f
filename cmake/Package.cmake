# What other projects see of assay: its CMake targets and functions, an installation and a .deb.

add_library(assay-plugin INTERFACE)
target_include_directories(assay-plugin INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:include>")
set_target_properties(assay-plugin PROPERTIES EXPORT_NAME plugin)
add_library(assay::plugin ALIAS assay-plugin)
add_executable(assay::assay ALIAS assay)
include(cmake/AssayFunctions.cmake)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

# The folders are fixed, since the executable finds its files at ../lib/assay.
install(TARGETS assay assay-plugin EXPORT assay-targets RUNTIME DESTINATION bin)
install(DIRECTORY "${ASSAY_HOME}" DESTINATION lib USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
install(DIRECTORY include/assay DESTINATION include)
install(FILES README.md DESTINATION share/doc/assay)
install(DIRECTORY docs examples DESTINATION share/doc/assay
        REGEX "/(examples/CMakeLists.txt|__pycache__|examples/project/build)$" EXCLUDE)

set(made "${PROJECT_BINARY_DIR}/package")
include(CMakePackageConfigHelpers)
write_basic_package_version_file("${made}/assay-config-version.cmake"
                                 COMPATIBILITY SameMajorVersion)
configure_file(cmake/assay.pc.in "${made}/assay.pc" @ONLY)
install(EXPORT assay-targets NAMESPACE assay:: DESTINATION lib/cmake/assay)
install(FILES cmake/assay-config.cmake cmake/AssayFunctions.cmake
              "${made}/assay-config-version.cmake" DESTINATION lib/cmake/assay)
install(FILES "${made}/assay.pc" DESTINATION share/pkgconfig)

# The executable writes these, and only at installation, when all that it lists has been built.
function(assay_install_output command file destination)
  install(CODE "
    set(folder \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${destination}\")
    file(MAKE_DIRECTORY \"\${folder}\")
    execute_process(COMMAND \"$<TARGET_FILE:assay>\" ${command} OUTPUT_FILE \"\${folder}/${file}\"
                    COMMAND_ERROR_IS_FATAL ANY)
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES \"\${CMAKE_INSTALL_PREFIX}/${destination}/${file}\")")
endfunction()
assay_install_output(manual assay.1 share/man/man1)
assay_install_output(completion assay share/bash-completion/completions)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The assay project")
set(CPACK_PACKAGE_DIRECTORY "${made}")
set(CPACK_PACKAGE_DESCRIPTION
    "Checks reductions, complex functions, atomics and random number generators\nagainst exact references, and tracks their speed.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS python3)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
