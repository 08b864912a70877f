# Each kernels/<library>/ or kernels/<library>/<family>/ with a CMakeLists.txt adds parts to targets.
assay_folders_with(libraries */CMakeLists.txt)
assay_folders_with(parts */*/CMakeLists.txt)
foreach(folder IN LISTS libraries parts)
  if(folder MATCHES "${ASSAY_PARTS}")
    add_subdirectory(${folder})
  endif()
endforeach()
assay_link_targets()
