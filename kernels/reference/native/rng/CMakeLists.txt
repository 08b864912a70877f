assay_add_part(native rng CUDA
  SOURCES rng.cu ../../../common/philox_generator.c ../../../common/rng_script.c)
