include(../fold/fold.cmake)
assay_add_part(native reduce CUDA LIBRARIES fold-part
               SOURCES part.c sum.cu product.cu extreme.cu xor.cu exact.cu)
