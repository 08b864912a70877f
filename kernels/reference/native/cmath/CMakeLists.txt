# A fused multiply-add that the source did not ask for would break the error-free transformations.
assay_add_part(native cmath CUDA SOURCES part.cu OPTIONS -fmad=false)
