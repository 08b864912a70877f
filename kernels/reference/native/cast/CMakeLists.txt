assay_add_part(native cast CUDA SOURCES part.cu)
