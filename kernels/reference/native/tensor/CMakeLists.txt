assay_add_part(native tensor CUDA SOURCES part.c softmax.cu norms.cu scan.cu)
