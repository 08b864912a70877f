assay_add_part(cpu rng HOST
  SOURCES rng.c ../../../common/philox_generator.c ../../../common/rng_script.c
  LIBRARIES OpenMP::OpenMP_C)
