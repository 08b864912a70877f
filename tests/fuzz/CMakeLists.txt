# Each reader's fuzzer is a seeded test, or with ASSAY_FUZZ (see `make fuzz`) a libFuzzer program.
option(ASSAY_FUZZ "Link the fuzzers with libFuzzer; needs clang" OFF)

function(add_fuzzer reader mutants)
  add_executable(fuzz-${reader} ${reader}.c)
  target_link_libraries(fuzz-${reader} PRIVATE assay-supervisor)
  if(ASSAY_FUZZ)
    target_link_options(fuzz-${reader} PRIVATE -fsanitize=fuzzer)
    return()
  endif()
  target_sources(fuzz-${reader} PRIVATE mutate.c)
  file(GLOB seeds CONFIGURE_DEPENDS seeds/${reader}/*)
  add_test(NAME fuzz/${reader} COMMAND fuzz-${reader} ${mutants} ${seeds})
  set_tests_properties(fuzz/${reader} PROPERTIES LABELS fuzz TIMEOUT 600)
endfunction()

add_fuzzer(number 2000)
add_fuzzer(record 1000)
add_fuzzer(table 1000)
