assay_add_part(cudamath rmath CUDA SOURCES part.cu)
assay_add_part(cudamath-fast rmath CUDA SOURCES part.cu DEFINITIONS FAST_MATH OPTIONS -use_fast_math)
