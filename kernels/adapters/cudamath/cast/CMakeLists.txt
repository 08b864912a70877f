assay_add_part(cudamath cast CUDA SOURCES part.cu KEYS saturate)
