include(../fold/fold.cmake)
assay_add_part(native argmax CUDA SOURCES part.c argmax.cu LIBRARIES fold-part)
