# Lists that the build makes from the tree, so that adding a family, a command or a target is
# adding files.

# Writes a C file that defines `const TYPE *const ARRAY[]`: the address of PREFIX<name> for each
# of the remaining arguments, then NULL.
function(assay_write_registry file header type array prefix)
  set(declarations "")
  set(entries "")
  foreach(name IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER "${prefix}${name}" symbol)
    string(APPEND declarations "extern const ${type} ${symbol};\n")
    string(APPEND entries "&${symbol}, ")
  endforeach()
  file(CONFIGURE OUTPUT "${file}" CONTENT
       "#include \"${header}\"\n\n${declarations}\nconst ${type} *const ${array}[] = {${entries}NULL};\n")
endfunction()

# Sets `variable` to the sorted names of the folders that hold a file matching `pattern`.
function(assay_folders_with variable pattern)
  file(GLOB found CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "${pattern}")
  list(TRANSFORM found REPLACE "/[^/]*$" "")
  list(REMOVE_DUPLICATES found)
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

# Makes ASSAY_HOME/<folder> hold exactly the files matching the patterns, which are relative to `base`.
function(assay_copy_data folder base)
  list(TRANSFORM ARGN PREPEND "${base}/" OUTPUT_VARIABLE patterns)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE "${base}" ${patterns})
  file(GLOB_RECURSE present RELATIVE "${ASSAY_HOME}/${folder}" "${ASSAY_HOME}/${folder}/*")
  foreach(name IN LISTS present)
    if(NOT name IN_LIST files)
      file(REMOVE "${ASSAY_HOME}/${folder}/${name}")
    endif()
  endforeach()
  set(copies "")
  foreach(name IN LISTS files)
    set(copy "${ASSAY_HOME}/${folder}/${name}")
    add_custom_command(OUTPUT "${copy}" DEPENDS "${base}/${name}" COMMENT "Copying ${folder}/${name}"
                       COMMAND "${CMAKE_COMMAND}" -E copy "${base}/${name}" "${copy}")
    list(APPEND copies "${copy}")
  endforeach()
  add_custom_target(assay-${folder} ALL DEPENDS ${copies})
endfunction()
