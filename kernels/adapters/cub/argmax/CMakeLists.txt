include(../segments.cmake)
assay_add_part(cub argmax CUDA SOURCES part.cu LIBRARIES cub-segments
               OPTIONS -Xcompiler=-Wno-missing-field-initializers)
