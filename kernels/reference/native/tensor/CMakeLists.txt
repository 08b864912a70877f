assay_add_part(native tensor CUDA SOURCES part.c plan.c banks.c softmax.cu norms.cu scan.cu)
