include_guard()

# Bundles <name>_adapter.py as the target <name>. In the tree, a file with the framework's own name
# would shadow it.
function(assay_add_adapter name)
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/${name}_adapter.py")
  set(copy "${ASSAY_HOME}/targets/${name}.py")
  add_custom_command(OUTPUT "${copy}" DEPENDS "${source}" COMMENT "Copying targets/${name}.py"
                     COMMAND "${CMAKE_COMMAND}" -E copy "${source}" "${copy}")
  add_custom_target(target-${name} ALL DEPENDS "${copy}")
endfunction()
