file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.h)
add_library(assay-reference STATIC ${sources})
set_target_properties(assay-reference PROPERTIES LINKER_LANGUAGE C)
target_include_directories(assay-reference SYSTEM PUBLIC "${RANDOM123_INCLUDE_DIR}")
target_link_libraries(assay-reference
  PUBLIC assay-core "${MPC_LIBRARY}" PkgConfig::MPFR OpenMP::OpenMP_C)

# The evaluator's loops choose between results, and GCC vectorises that only if nothing can trap.
file(GLOB formula_sources formula/*.c)
set_source_files_properties(${formula_sources} PROPERTIES
  COMPILE_OPTIONS "-fno-trapping-math;-fno-math-errno")
